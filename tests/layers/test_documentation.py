"""The examples in the docstrings and in the manual run."""

import doctest
import inspect
import re
import runpy

import pytest

from absa_tf import layers

DOCUMENTED = [name for name in layers.__all__ if name not in ("Routed", "aspect_distance")]


@pytest.fixture
def page(pytestconfig):
    return (pytestconfig.rootpath / "docs" / "layers.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", DOCUMENTED)
def test_docstring_example(name):
    result = doctest.testmod(inspect.getmodule(getattr(layers, name)))
    assert result.attempted and not result.failed


def test_the_manual_names_every_export(page):
    assert [name for name in layers.__all__ if f"`{name}" not in page] == []


def test_the_manuals_example(page, tmp_path, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text(example, encoding="utf-8")
    runpy.run_path("example.py")
    assert capsys.readouterr().out.strip() == example.strip().rpartition("# ")[2]
