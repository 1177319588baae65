"""The live page: the front that runs in a browser's worker, and the scripts that pass its events and paint."""
