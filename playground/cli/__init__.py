"""The command line."""

from playground.cli.commands import main

__all__ = ["main"]
