"""The page's elements as plain lists: [tag, attributes, children…]. A text is always a text, and never HTML."""

from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from typing import Any, TypeAlias

from playground.draw.text import printable
from playground.engine.markup import signed, spans

Node: TypeAlias = list[Any] | str
Action: TypeAlias = Callable[[str], object]
"""It is given the value of its control."""
_MATH_TAGS = {
    "math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle", "mpadded", "mphantom",
    "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd",
}  # fmt: skip
_MATH_ATTRIBUTES = {
    "mathvariant", "mathcolor", "displaystyle", "scriptlevel", "stretchy", "fence", "form", "accent", "width",
    "linethickness", "minsize", "maxsize", "movablelimits", "lspace", "rspace",
}  # fmt: skip


def element(tag: str, *children: Any, **attributes: Any) -> Node:
    """`kind` is its class, and _ in a name is a hyphen. What is None or False is left out, and so is an empty text."""
    named = {
        "class" if name == "kind" else name.replace("_", "-"): "" if value is True else str(value)
        for name, value in attributes.items()
        if value is not None and value is not False
    }
    return [tag, named, *(printable(child) if isinstance(child, str) else child for child in children if child)]


@lru_cache(maxsize=512)
def _formula(latex: str) -> Node:
    from latex2mathml.converter import convert_to_element

    def copied(part: Any) -> Node:
        attributes = {name: value for name, value in part.attrib.items() if name in _MATH_ATTRIBUTES}
        # TeX stretches a bracket only after \left, but MathML stretches every one.
        if part.tag == "mo" and "fence" not in attributes:
            attributes.setdefault("stretchy", "false")
        # An operator that the parser does not know, such as \arg, comes through as a name.
        children = [unescape(part.text).removeprefix("\\") or "\\"] if part.text else map(copied, part)
        return [part.tag if part.tag in _MATH_TAGS else "mrow", attributes, *children]

    try:
        return copied(convert_to_element(signed(latex)))
    except Exception:  # The parser has an exception of its own for each kind of mistake.
        return f"${latex}$"


def rich(markup: str) -> list[Node]:
    nodes: list[Node] = []
    for span in spans(markup):
        node = _formula(span.text) if span.is_formula else printable(span.text)
        node = ["b", {}, node] if span.bold else node
        nodes.append(["i", {}, node] if span.italic else node)
    return nodes


def as_html(node: Node) -> str:
    """For what a page shows before its engine has started."""
    if isinstance(node, str):
        return escape(node)
    tag, attributes, *children = node
    opening = tag + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{opening}>{''.join(map(as_html, children))}</{tag}>"


class Controls:
    """Makes controls, and remembers what each does under the name that the script sends back."""

    def __init__(self) -> None:
        self.actions: dict[str, Action] = {}

    def on(self, name: str, action: Action) -> str:
        self.actions[name] = action
        return name

    def button(self, name: str, words: Any, action: Callable[[], object], **attributes: Any) -> Node:
        children = [words] if isinstance(words, str) else words
        return element("button", *children, type="button", data_click=self.on(name, lambda _: action()), **attributes)

    def toggle(self, name: str, words: Any, action: Callable[[], object], is_on: bool, **attributes: Any) -> Node:
        return self.button(name, words, action, aria_pressed=str(bool(is_on)).lower(), **attributes)

    def entry(self, name: str, label: str, text: str, change: Action | None = None, **attributes: Any) -> Node:
        changed = change and self.on(name, change)
        return element("input", value=text, aria_label=label, data_change=changed, data_name=name, **attributes)

    def choice(self, name: str, label: str, options: dict[str, str], chosen: str, change: Action) -> Node:
        listed = (element("option", words, value=value) for value, words in options.items())
        return element("select", *listed, value=chosen, aria_label=label, data_change=self.on(name, change))
