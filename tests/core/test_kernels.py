import subprocess
import sys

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


def test_a_cached_kernel_loads_without_the_compiler_until_a_module_that_it_uses_changes(tmp_path):
    def run(factor):
        (tmp_path / "factors.py").write_text(HELPER.format(factor))
        return subprocess.check_output([sys.executable, "-B", tmp_path / "script.py"], text=True).split()

    (tmp_path / "script.py").write_text(SCRIPT)
    assert run(2)[0] == "14"
    assert run(2) == ["14", "False"]
    assert run(3)[0] == "21"
