"""What the processes of one site agree on through the database: who lives, and who may call."""
