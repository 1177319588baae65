"""A picture in words."""

from playground.draw.text import printable
from playground.engine.frame import Frame


def description(frame: Frame, captioned: bool = True) -> str:
    """What the picture shows, for someone who cannot see it. Without its caption, it gives no result away."""
    data = frame.scene.data
    parts = [f"A plot of {len(data):,} points, {data.axes[1]} against {data.axes[0]}."]
    for pane in frame.panes:
        results = [
            pane.caption * (not frame.scene.hide_headline),
            *(f"{fact.label}: {fact.value}." for fact in [each for each in pane.facts if each.listed][:3]),
        ]
        parts += [f"{pane.title}.", *([pane.problem] if pane.problem else results * captioned)]
    return printable(" ".join(parts))
