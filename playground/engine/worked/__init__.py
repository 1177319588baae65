"""The working, as on paper: of one step, and of a whole run."""
