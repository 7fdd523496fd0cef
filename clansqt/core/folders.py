"""Where clansqt keeps files of its own. `CLANSQT_HOME` moves them all into one folder."""

import os
from pathlib import Path
from typing import Literal


def own_folder(purpose: Literal["cache", "config", "data", "log"]) -> Path:
    """The folder may not exist yet."""
    if home := os.environ.get("CLANSQT_HOME"):
        return Path(home, purpose)
    from platformdirs import PlatformDirs

    folder: Path = getattr(PlatformDirs("clansqt", appauthor=False), f"user_{purpose}_path")
    return folder
