"""What there is to tell the user."""

from collections.abc import Callable, Mapping

from psygnal import Signal

from playground.core import PlaygroundError

Actions = Mapping[str, Callable[[], object]]
"""Buttons, by their labels."""


class Messages:
    said = Signal(str, object)
    remarked = Signal(str)
    failed = Signal(object)

    def say(self, sentence: str, actions: Actions | None = None) -> None:
        self.said.emit(sentence, actions or {})

    def remark(self, sentence: str) -> None:
        """A quiet word, which needs no answer."""
        self.remarked.emit(sentence)

    def report(self, fault: BaseException) -> None:
        self.failed.emit(fault)

    def attempt(self, command: Callable[[], object]) -> object:
        """Run a command. What the user can mend is said to them."""
        try:
            return command()
        except PlaygroundError as error:
            self.say(str(error))
            return None
