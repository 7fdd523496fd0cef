"""Only what pyproject.toml cannot say: found packages, plus folders that live outside `clansqt/`."""

from setuptools import find_packages, setup

OUTSIDE = {"clansqt.resources": "resources", "clansqt.manual": "docs"}

setup(
    packages=[*find_packages(include=["clansqt*"]), *OUTSIDE],
    package_dir={"clansqt": "clansqt", **OUTSIDE},
)
