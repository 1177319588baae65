"""What the Kalman and particle filters share: a hidden position that wanders, and is seen through Gaussian noise."""
