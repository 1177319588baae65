"""Scenes, runs and frames: everything between an algorithm and a picture, with no Qt."""
