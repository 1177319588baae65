"""Lays out a frame and paints it on a Surface, with no Qt."""
