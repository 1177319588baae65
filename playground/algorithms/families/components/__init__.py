"""What PCA and ICA share."""
