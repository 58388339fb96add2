"""The page of `evaluate --html`: where a model is wrong, and whether its confidence means much."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa_tf.records import AspectPrediction
from absa_tf.reporting.counting.scale import describe_labels
from absa_tf.reporting.drawing import templates
from absa_tf.reporting.drawing.excerpts import excerpt
from absa_tf.reporting.reading.marks import marks
from absa_tf.scoring.metrics import f1_entries

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_MISTAKES = 100
_BLUE = "#1f6fb2"
_DEV_CURVES = {
    "dev_accuracy": ("accuracy", "o-", _BLUE),
    "dev_macro_f1": ("macro-F1", "s--", "#d9622b"),
    "dev_extraction_f1": ("extraction F1", "^:", "#2e8b6f"),
}


def write_evaluation_page(
    path: str | Path,
    *,
    title: str,
    metrics: Mapping[str, Any],
    history: Sequence[Mapping[str, Any]],
    mistakes: Sequence[tuple[str, str, AspectPrediction]],
) -> None:
    """Write one self-contained HTML page.

    Args:
        path: Where to write it.
        title: Its heading.
        metrics: Those of `absa_tf.scoring.evaluate`, with any `robustness`.
        history: For each epoch, its `epoch`, `loss` and dev scores. It may be empty.
        mistakes: (text, true label, prediction), most confident first; the first 100 are shown.
    """
    shown = mistakes[:MAX_MISTAKES]
    names = [*metrics["labels"], *(n for _, true, one in shown for n in (true, one.polarity))]
    templates.write(
        Path(path),
        "evaluation.html",
        title=title,
        metrics=metrics,
        looks={label.name: label for label in describe_labels(dict.fromkeys(names))},
        reliability=_reliability_plot(metrics["reliability"]),
        curves=_training_plots(history),
        mistakes=[
            (excerpt(text, marks((one.start, one.end), words=one.words or ())), true, one)
            for text, true, one in shown
        ],
        wrong=sum(sum(row) - row[at] for at, row in enumerate(metrics["confusion"])),
        found=f1_entries(metrics),
    )


def _reliability_plot(bins: Sequence[Mapping[str, Any]]) -> str:
    filled = [one for one in bins if one["count"]]
    confidence = [one["confidence"] for one in filled]
    accuracy = [one["accuracy"] for one in filled]
    most = max((one["count"] for one in filled), default=1)
    axes = _axes("confidence", "accuracy")
    axes.plot([0, 1], [0, 1], "--", color="#8a94a1", linewidth=1, label="perfect calibration")
    axes.plot(confidence, accuracy, color=_BLUE, label="this model")
    areas = [12 + 240 * one["count"] / most for one in filled]
    axes.scatter(confidence, accuracy, areas, color=_BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    return _as_svg(axes)


def _training_plots(history: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    plots = {}
    for title, curves in [
        ("Training loss", {"loss": ("loss", "o-", _BLUE)}),
        ("Dev scores", _DEV_CURVES),
    ]:
        axes = _axes("epoch", "")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        for key, (name, line, colour) in curves.items():
            if points := [(row["epoch"], row[key]) for row in history if row.get(key) is not None]:
                axes.plot(*zip(*points, strict=True), line, color=colour, label=name, markersize=4)
        if axes.lines:
            plots[title] = _as_svg(axes)
    return plots


def _axes(across: str, up: str) -> "Axes":
    from matplotlib.figure import Figure  # Slow to import, and `report` has no use for it.

    axes = Figure(figsize=(5, 3.3), layout="constrained").subplots()
    axes.set(xlabel=across, ylabel=up, axisbelow=True)
    axes.grid(color="#e6e9ee")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _as_svg(axes: "Axes") -> str:
    axes.legend(frameon=False)
    image = io.BytesIO()
    axes.figure.figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
