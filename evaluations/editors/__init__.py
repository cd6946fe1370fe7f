"""The editors' queue: a person has the last word on what is doubtful."""

EDITORS = "Editors"
"""The group whose members work the queue."""
