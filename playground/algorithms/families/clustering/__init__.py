"""What k-means, k-medoids and EM share."""
