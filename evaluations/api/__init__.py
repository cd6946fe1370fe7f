"""The HTTP API: our own resources, and Venus Core's routes in `core`."""
