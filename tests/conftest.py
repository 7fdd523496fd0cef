import os
from pathlib import Path

import hypothesis
import pytest

from clansqt.gui.application import has_display, prepare_process

prepare_process()
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def qapp_args():
    return ["clansqt"] if has_display() else ["clansqt", "-platform", "offscreen"]


@pytest.fixture(scope="session", autouse=True)
def one_application(qapp):
    """A figure exported first would otherwise start the kind of application that has no widgets."""


@pytest.fixture(scope="session")
def data():
    """The folder of public data."""
    folder = os.environ.get("CLANSQT_DATA")
    if not folder:
        pytest.skip("CLANSQT_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep preferences, caches and autosaves out of the real home folder."""
    monkeypatch.setenv("CLANSQT_HOME", str(tmp_path_factory.mktemp("home")))
