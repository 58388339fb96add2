"""Accuracy against speed, for each model and precision. Run it on an idle machine."""

import argparse
import random
import statistics
from functools import partial
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

import absa_tf
from absa_tf import scoring
from absa_tf.cli import start_tensorflow
from absa_tf.runs.run_folder import READY_MADE
from benchmarks.timing import in_turns
from readymade.measure import feedback, summary, text_counts
from readymade.sources import unseen

_MARKERS = {"float32": "o", "bfloat16": "s", "int8": "^"}
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000")
_TIMED_SENTENCES = 200


class Point(NamedTuple):
    model: str
    precision: str
    rate: float
    accuracy: float
    opinion_f1: float


def measure(runs: list[str], precisions: list[str], rounds: int) -> list[Point]:
    sentences = [
        one for name in ("restaurants", "laptops") for one in unseen(f"semeval14-{name}:test")
    ]
    real = [
        one for name, some in feedback("test").items() if "written-" not in name for one in some
    ]
    timed = [one.text for one in random.Random(0).sample(sentences, _TIMED_SENTENCES)]
    models = {
        (run, kind): absa_tf.load(run, int8=kind == "int8", bfloat16=kind == "bfloat16")
        for run in runs
        for kind in precisions
    }
    seconds = in_turns({key: partial(one.predict, timed) for key, one in models.items()}, rounds)
    return [
        Point(
            Path(run).name,
            kind,
            len(timed) / statistics.median(seconds[run, kind]),
            100 * scoring.evaluate(model, sentences, extraction=False).metrics["accuracy"],
            100 * summary(text_counts(model, real))["f1"][0],
        )
        for (run, kind), model in models.items()
    ]


def draw(points: list[Point], path: Path) -> None:
    figure = Figure((10, 4), layout="constrained")
    titles = {"accuracy": "Polarity accuracy (%)", "opinion_f1": "Real feedback, F1 (%)"}
    colours = dict(zip(dict.fromkeys(one.model for one in points), _COLOURS, strict=False))
    for panel, (figure_name, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        for model, colour in colours.items():
            own = sorted((one for one in points if one.model == model), key=lambda one: one.rate)
            places = [(one.rate, getattr(one, figure_name)) for one in own]
            panel.plot(*zip(*places, strict=True), color=colour, alpha=0.4)
            for one, place in zip(own, places, strict=True):
                panel.scatter(*place, s=45, color=colour, marker=_MARKERS[one.precision])
        panel.set(xscale="log", xlabel="sentences a second", title=title)
        panel.xaxis.set(
            major_locator=LogLocator(subs=(1, 2, 5)),
            major_formatter=ScalarFormatter(),
            minor_formatter=NullFormatter(),
        )
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    keys = [Line2D([], [], color=colour, label=model) for model, colour in colours.items()]
    keys += [
        Line2D([], [], color="grey", marker=_MARKERS[kind], linestyle="", label=kind)
        for kind in dict.fromkeys(one.precision for one in points)
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tradeoff", description=__doc__)
    add = parser.add_argument
    add("runs", nargs="*", default=list(READY_MADE), help="up to five models that find opinions")
    add("--precisions", nargs="+", choices=_MARKERS, default=["float32", "int8"])
    add("--rounds", type=int, default=3)
    add("--plot", type=Path, metavar="FILE.png")
    args = parser.parse_args()
    start_tensorflow()
    points = measure(args.runs, args.precisions, args.rounds)
    print("| Model | Precision | Sentences/s | Accuracy | Opinion F1 |\n|---|---|---:|---:|---:|")
    for one in points:
        print("| `{}` | {} | {:,.0f} | {:.1f} | {:.1f} |".format(*one))
    if args.plot:
        draw(points, args.plot)


if __name__ == "__main__":
    main()
