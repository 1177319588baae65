"""Stills, animations and decks, all drawn by the one figure."""
