"""The About box."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from playground.gui import log
from playground.gui.widgets.basic import button, column, label, row
from playground.gui.widgets.icons import application_icon

CREDITS = (
    "Free software, under the MIT licence. "
    "Built on Qt for Python, under the GNU LGPL version 3, with pyqtgraph, NumPy and SciPy. "
    "Set in Inter, under the SIL Open Font License."
)


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Model Playground")
        picture, self.details = QLabel(), label(f"{log.versions()}\n\nFaults are logged in {log.path()}", "muted", True)
        picture.setPixmap(application_icon().pixmap(72, 72))
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        folder = button("Show the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log.path().parent)))
        (close := button("Close", self.accept, "primary")).setDefault(True)
        words = column(label("Model Playground", "strong"), label(CREDITS, wrap=True), self.details, spacing=10)
        body = row(column(picture, None), words, spacing=18)
        body.setStretchFactor(words, 1)
        self.setLayout(column(body, row(None, folder, close), margins=(20, 16), spacing=14))
        self.resize(560, self.heightForWidth(560))
