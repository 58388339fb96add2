"""The pages' templates. Every value is escaped, and a page may load nothing and run only ours."""

import base64
import functools
import hashlib
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from absa_tf.data.files import staged

FEW_REVIEWS = 10


def render(name: str, **context: Any) -> bytes:
    return _environment().get_template(name).render(context).encode(errors="replace")


def write(path: Path, name: str, **context: Any) -> None:
    with staged(path) as draft:
        draft.write_bytes(render(name, **context))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _percent(part: float, whole: float = 1, digits: int | None = None) -> str:
    """With a decimal under 10%, unless `digits` says otherwise."""
    if not whole:
        return "–"
    return f"{part / whole:.{int(0 < part / whole < 0.0995) if digits is None else digits}%}"


def _signed(points: float) -> str:
    return f"{points:+.2f}".replace("-", "−") if round(points, 2) else "0.00"


def _script(*names: str) -> Markup:
    parts = ((resources.files(__name__) / name).read_text(encoding="utf-8") for name in names)
    return Markup("\n".join(['"use strict";', *parts]))


def _sha256(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(script=_script, few=FEW_REVIEWS)
    environment.filters.update(
        number="{:,}".format, counted=counted, percent=_percent, signed=_signed, sha256=_sha256
    )
    return environment
