"""The figure on screen, and what feeds it: the mouse and the compute thread."""
