"""Who speaks when. A flow is an async function that asks a `Hearing` for turns."""
