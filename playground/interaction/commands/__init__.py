"""The commands of the menus and the panels, as functions of the state."""
