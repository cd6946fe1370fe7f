"""The pages of contests: for the organizer, for editors, and for entrants."""
