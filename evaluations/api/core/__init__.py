"""Venus Core's wire contract, as a translation of our turns, events and verdict."""
