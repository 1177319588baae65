"""What is in sight beside the figure, decided once for the window and for the live page."""
