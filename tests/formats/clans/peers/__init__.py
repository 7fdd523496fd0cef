"""Opening and saving with the real readers and writers of Java CLANS and CLANS 2."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Resaved(NamedTuple):
    path: Path
    opening_seconds: float
    saving_seconds: float


def resaved_by_java(files, jar):
    """Needs a JDK, which compiles the driver."""
    return _resaved(["java", "-Dfile.encoding=UTF-8", "-cp", jar, HERE / "JavaClans.java"], files)


def resaved_by_clans2(files, python, checkout):
    return _resaved([python, "-Xutf8", HERE / "clans2.py"], files, PYTHONPATH=str(checkout))


def _resaved(command, files, **variables):
    done = subprocess.run([*command, *files], env=os.environ | variables, capture_output=True, text=True)
    lines = done.stdout.splitlines()
    if done.returncode:
        raise RuntimeError(f"{files[len(lines)]} was refused:\n{done.stderr[-3000:]}")
    return [
        Resaved(Path(f"{file}.resaved"), *map(float, line.split())) for file, line in zip(files, lines, strict=True)
    ]
