"""The one figure that draws frames, on screen and into files."""
