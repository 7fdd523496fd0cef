import os
import subprocess
import sys

import pytest

HELPER = """
from numba.extending import register_jitable

@register_jitable
def factor():
    return {}
"""
SCRIPT = """
import sys
from clansqt.core.kernels import kernel
from factors import factor

@kernel(uses=("factors",))
def scaled(value):
    return value * factor()

print(scaled(7), "scipy.linalg" in sys.modules)
"""


def run(folder, factor=2, **environment):
    (folder / "script.py").write_text(SCRIPT)
    (folder / "factors.py").write_text(HELPER.format(factor))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    return subprocess.check_output([sys.executable, "-B", folder / "script.py"], text=True, env=environment).split()


def test_a_cached_kernel_loads_without_the_compiler_until_a_module_that_it_uses_changes(tmp_path):
    assert run(tmp_path)[0] == "14"
    assert run(tmp_path) == ["14", "False"]
    assert run(tmp_path, 3)[0] == "21"


def test_another_processors_cache_is_not_used(tmp_path):
    run(tmp_path, NUMBA_CPU_NAME="generic")
    assert run(tmp_path) == ["14", "True"]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_made_again(tmp_path, pattern):
    run(tmp_path)
    (cached,) = tmp_path.rglob(pattern)
    cached.write_bytes(cached.read_bytes()[:40])
    assert run(tmp_path) == ["14", "True"]
    assert run(tmp_path) == ["14", "False"]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder as Linux does")
def test_kernels_run_where_no_folder_can_be_written(tmp_path):
    for name in ("cache", "__pycache__"):
        (tmp_path / name).touch()
    assert run(tmp_path, XDG_CACHE_HOME=str(tmp_path / "cache"))[0] == "14"
    assert not list(tmp_path.rglob("*.nbc"))
