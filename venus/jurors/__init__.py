"""Who takes a turn: a language model, or the built-in judge."""
