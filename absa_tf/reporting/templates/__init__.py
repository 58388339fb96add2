"""The pages' templates. Every value is escaped, and a page may load nothing and run only ours."""

import base64
import functools
import hashlib
from collections import Counter
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from absa_tf.data.files import staged


def render(name: str, **context: Any) -> bytes:
    return _environment().get_template(name).render(context).encode(errors="replace")


def write(path: Path, name: str, **context: Any) -> None:
    with staged(path) as draft:
        draft.write_bytes(render(name, **context))


def macro(name: str) -> Callable[..., Markup]:
    return getattr(_environment().get_template("parts.html").module, name)


def _percent(part: float, whole: float = 1, digits: int = 0) -> str:
    return f"{part / whole:.{digits}%}" if whole else "–"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (resources.files(__name__) / "page.js").read_text(encoding="utf-8")
    environment.globals["script"] = Markup(script)
    digest = hashlib.sha256(script.encode()).digest()
    environment.globals["script_hash"] = base64.b64encode(digest).decode()
    environment.filters["number"] = "{:,}".format
    environment.filters["percent"] = _percent
    environment.filters["total"] = Counter.total
    environment.filters["short"] = lambda text: text if len(text) <= 60 else f"{text[:59]}…"
    return environment
