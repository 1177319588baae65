"""What stands beside the plot: flat charts, charts in three dimensions, and tables."""
