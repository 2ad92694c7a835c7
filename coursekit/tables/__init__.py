"""Reading the user's own file."""
