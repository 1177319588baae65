"""Panels call the application state and listen to it, never to each other."""
