"""Questions that the user must answer before a command can go on."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from playground.core import PlaygroundError
from playground.files.disk import as_file_name
from playground.gui.preferences import recall, remember
from playground.gui.widgets.basic import Dropdown, column, label

_SUFFIXES = "csv tsv txt dat xlsx xls ods arff tab libsvm mat npy npz json gz zip playground lesson course png"
ANY_FILE = f"All files (*);;Data, scenes and lessons ({' '.join(f'*.{suffix}' for suffix in _SUFFIXES.split())})"


def place_before_the_user(dialog: QDialog) -> None:
    """A presenter with two screens works in another window than the dialog's parent, which is on the projector."""
    active, parent = QApplication.activeWindow(), dialog.parentWidget()
    if active and parent and active.screen() is not parent.screen():
        dialog.move(active.geometry().center() - dialog.rect().center())


def answer(dialog: QDialog) -> int:
    place_before_the_user(dialog)
    for box in dialog.findChildren(QDialogButtonBox):
        for each in box.buttons():
            each.setIcon(QIcon())
    try:
        return dialog.exec()
    finally:
        dialog.deleteLater()


def folder() -> Path:
    """Where the user last opened or saved something."""
    last = Path(recall("folder", str(Path.home())))
    return last if last.is_dir() else Path.home()


def _path(dialog: QFileDialog) -> Path | None:
    if not answer(dialog):
        return None
    path = Path(dialog.selectedFiles()[0])
    remember("folder", str(path.parent))
    return path


def file_to_open(parent: QWidget, title: str = "Open", kinds: str = ANY_FILE) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder()), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _path(dialog)


def plugin_to_run(parent: QWidget) -> Path | None:
    dialog = QFileDialog(parent, "Run a plug-in that you trust", str(folder()), "Python files (*.py)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Run")
    return _path(dialog)


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(folder()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _path(dialog)


def file_to_save(parent: QWidget, title: str, stem: str, suffix: str, *others: str) -> Path | None:
    kinds = {f"{each[1:].upper()} files (*{each})": each for each in (suffix, *others)}
    dialog = QFileDialog(parent, title, str(folder()), ";;".join(kinds))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(as_file_name(stem) + suffix)
    return _path(dialog)


def tell(problem: str) -> None:
    """Where there is no window yet to show a notice."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Model Playground", problem)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def choice(parent: QWidget, question: str, answers: Sequence[str]) -> str | None:
    """The answer that was chosen, or None for Cancel. Enter gives the first."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Model Playground", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    answer(box)
    return answers[buttons.index(box.clickedButton())] if box.clickedButton() in buttons else None  # type: ignore[arg-type]


class Questions(QDialog):
    """A few labelled boxes. An answer that is refused stays there to be mended, with the reason below it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        fields: Mapping[str, str | Dropdown],
        use: Callable[..., object],
        hint: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._use = use
        self.fields = {name: QLineEdit(given) if isinstance(given, str) else given for name, given in fields.items()}
        form = QFormLayout()
        for name, field in self.fields.items():
            field.setAccessibleName(name)
            form.addRow(label(name), field)
        self.reason = label(hint, "muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(form, self.reason, buttons, margins=(16, 14), spacing=10))
        self.setMinimumWidth(400)
        first = next(iter(self.fields.values()))
        first.setFocus()
        if isinstance(first, QLineEdit):
            first.selectAll()

    def accept(self) -> None:
        try:
            self._use(
                *(field.text() if isinstance(field, QLineEdit) else field.value for field in self.fields.values())
            )
        except PlaygroundError as error:
            self.reason.setText(str(error))
        else:
            super().accept()
