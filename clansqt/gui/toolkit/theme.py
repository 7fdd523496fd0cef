"""Light and dark looks."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_LIGHT = {
    "window": "#f4f5f7", "base": "#ffffff", "raised": "#ffffff", "hover": "#e6e9ee", "line": "#d3d7de",
    "text": "#1d2330", "muted": "#5f6878", "faint": "#a3aab6", "accent": "#1b6fd1", "wash": "#d9e8fb",
    "note": "#fff6dc", "error": "#fde4e1",
}  # fmt: skip
_DARK = {
    "window": "#23262c", "base": "#191b20", "raised": "#2f333b", "hover": "#3a3f49", "line": "#414651",
    "text": "#e4e7ec", "muted": "#a0a8b6", "faint": "#676e7b", "accent": "#3d86dd", "wash": "#27436a",
    "note": "#4a4020", "error": "#572b29",
}  # fmt: skip

_STYLE_SHEET = """
QToolBar {{ border: none; border-bottom: 1px solid {line}; padding: 3px 6px; spacing: 2px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
QToolButton:hover {{ background: {hover}; }}
QToolButton:checked {{ background: {wash}; }}
QToolButton:focus, QPushButton:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton {{ background: {raised}; border: 1px solid {line}; border-radius: 5px; padding: 4px 12px; }}
QPushButton:hover {{ background: {hover}; }}
QPushButton:checked {{ background: {wash}; }}
QPushButton[primary="true"]:enabled {{ background: {accent}; border-color: {accent}; color: white; }}
QPushButton[primary="true"]:focus {{ border-color: {text}; }}
QTabBar::tab {{ border: none; border-bottom: 2px solid transparent; padding: 6px 8px; color: {muted}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:selected {{ border-bottom-color: {accent}; color: {text}; }}
QTabBar {{ qproperty-drawBase: 0; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QTabWidget::pane {{ border: none; }}
QMainWindow::separator, QSplitter::handle {{ background: {line}; width: 1px; height: 1px; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: none; }}
QHeaderView::section {{ background: {window}; border: 0; border-bottom: 1px solid {line}; padding: 3px; }}
QTableView, QTreeView, QListView {{ border: 1px solid {line}; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {faint}; border-radius: 3px; margin: 3px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ background: {hover}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QCheckBox::indicator:unchecked {{ border: 1px solid {faint}; width: 12px; height: 12px; background: {base}; }}
QLabel[role="heading"] {{ font-weight: 600; padding-top: 6px; qproperty-indent: 0; }}
QLabel[role="hint"] {{ color: {muted}; }}
QFrame[tone="note"] {{ background: {note}; }}
QFrame[tone="tour"] {{ background: {wash}; }}
QFrame[tone="error"] {{ background: {error}; }}
"""


def apply_theme(theme: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = _DARK if theme == "dark" or (theme == "system" and system_is_dark) else _LIGHT
    style_sheet = _STYLE_SHEET.format_map(colours)
    if application.styleSheet() != style_sheet:
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(_palette(colours))
        application.setStyleSheet(style_sheet)


def _palette(colours: dict[str, str]) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours["raised"]), QColor(colours["window"]))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, name in (
        (texts, "text"),
        ((role.Base, role.ToolTipBase), "base"),
        ((role.AlternateBase,), "window"),
        ((role.Highlight,), "wash"),
        ((role.Accent, role.Link), "accent"),
        ((role.PlaceholderText,), "muted"),
        ((role.Mid,), "line"),
    ):
        for each in roles:
            palette.setColor(each, QColor(colours[name]))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours["faint"]))
    return palette


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128
