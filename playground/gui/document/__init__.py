"""Opening, autosaving and exporting."""
