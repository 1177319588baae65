"""Controls and prompts that the panels share."""
