"""Stages, and what happens as someone goes through them. There is no Qt here."""
