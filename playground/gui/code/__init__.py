"""The Code tab, and the user's files that it edits."""
