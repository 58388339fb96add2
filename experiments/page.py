"""`docs/results.md` and its pictures, from the results file."""

from pathlib import Path

import jinja2

from experiments import published
from experiments.figures import draw_cases, draw_sweeps
from experiments.tables import Summary


def page_text(summary: Summary) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template("results.md.jinja").render(summary=summary, published=published)


def write_page(summary: Summary, docs: Path) -> None:
    (docs / "images").mkdir(parents=True, exist_ok=True)
    draw_sweeps(summary, docs / "images" / "sweeps.png")
    draw_cases(summary, docs / "images" / "cases.png")
    (docs / "results.md").write_text(page_text(summary), encoding="utf-8")
