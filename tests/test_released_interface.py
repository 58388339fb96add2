"""The names, arguments, flags and settings of earlier releases are all still there."""

import functools
import importlib
import inspect
import operator
import pkgutil
import re
from pathlib import Path

import pytest

from absa_tf.config import Config
from absa_tf.data.files import read_json

RELEASED = read_json(Path(__file__).with_name("fixtures") / "interface.json")


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command, capsys):
    with pytest.raises(SystemExit):
        importlib.import_module(f"absa_tf.{command}").main(["--help"])
    offered = re.findall(r"--[\w-]+", capsys.readouterr().out)
    assert set(RELEASED["flags"][command].split()) - set(offered) == set()


@pytest.mark.parametrize("name", RELEASED["parameters"])
def test_imports_and_their_arguments(name):
    found, released = pkgutil.resolve_name(name), RELEASED["parameters"][name].split()
    if released:
        now = inspect.signature(found).parameters
        assert set(released) - set(now) == set()
        positional = [key for key, one in now.items() if one.kind == one.POSITIONAL_OR_KEYWORD]
        assert all(map(operator.eq, positional, [key for key in released if key in positional]))


def test_settings():
    settings = Config().model_dump()
    for key in RELEASED["settings"]:
        *sections, name = key.split(".")
        assert name in functools.reduce(operator.getitem, sections, settings), key
