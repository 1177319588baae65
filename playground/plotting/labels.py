"""Words that have to fit a small space."""


def shortened(name: str, length: int = 14) -> str:
    """A name, cut to fit a label, a caption or a table."""
    return name if len(name) <= length else name[: length - 1] + "…"
