"""Compiled kernels are kept on disk, but never outlive the code that they were made of."""

import sys
from importlib import import_module, invalidate_caches

import numba
import pytest

OUTER = """
from inner import STEP, shifted
from wslabel.patterns.jit import kernel
@kernel
def outer(number):
    return shifted(number) + STEP
"""
INNER = """
from wslabel.patterns.jit import inlined
STEP = {}
@inlined
def shifted(number):
    return number + {}
"""


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    """A kernel that draws on another file, as a new process would import it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "outer.py").write_text(OUTER)

    def forget():
        for name in ("outer", "inner"):
            sys.modules.pop(name, None)

    def load(step, shift):
        (tmp_path / "inner.py").write_text(INNER.format(step, shift))
        forget()
        invalidate_caches()
        return import_module("outer").outer

    yield load
    forget()


def test_a_change_in_another_file_compiles_a_kernel_again(compiled):
    assert [compiled(*numbers)(0) for numbers in [(1, 10), (2, 10), (2, 20)]] == [11, 12, 22]
    unchanged = compiled(2, 20)
    assert unchanged(0) == 22 and unchanged.stats.cache_hits


def test_kernels_run_where_no_folder_can_be_written(compiled, tmp_path, monkeypatch, caplog):
    (tmp_path / "__pycache__").write_text("a file, so that even root cannot make the folder")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "__pycache__"))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    assert compiled(1, 10)(0) == 11
    assert "NUMBA_CACHE_DIR" in caplog.text
