"""Web pages: a player of finished frames, and the live page with its runtime."""
