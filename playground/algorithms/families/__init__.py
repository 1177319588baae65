"""What close relatives share. The Code tab shows a family's `fit.py` under the file that calls it."""
