"""Reviews as the pages show them: plain values for templates, in the reader's language."""
