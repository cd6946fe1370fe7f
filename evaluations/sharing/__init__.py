"""Public pages for verdicts, each behind a link that its owner can take back."""
