"""Mathematics that unrelated algorithms share."""
