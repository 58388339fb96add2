"""Metrics as text for a terminal."""

from collections.abc import Sequence
from typing import Any

from absa_tf.scoring.metrics import f1_entries

_TITLES = {
    "extraction": "extraction (exact match)",
    "polar_overlap": "positive and negative aspects (overlap)",
    "triplet": "opinions (exact triplets)",
    "opinion_overlap": "opinions (overlap)",
    "implicit_triplet": "opinions with no aspect (exact)",
    "implicit_overlap": "opinions with no aspect (overlap)",
}


def describe_metrics(metrics: dict[str, Any]) -> str:
    lines = [
        f"{metrics['count']} scored: {_headline(metrics)}, calibration error {metrics['ece']:.3f}"
    ]
    if slice_ := metrics.get("disagreeing"):
        lines.append(f"{slice_['count']} in texts whose aspects disagree: {_headline(slice_)}")
    for name, scores in f1_entries(metrics).items():
        lines.append(
            f"{_TITLES.get(name, name.replace('_', ' '))}: F1 {scores['f1']:.1%}, "
            f"precision {scores['precision']:.1%}, recall {scores['recall']:.1%}"
        )
    if "opinion_ece" in metrics:
        lines.append(f"opinions' calibration error {metrics['opinion_ece']:.3f}")
    if topics := metrics.get("topics"):
        lines.append(
            f"{topics['count']} with a marked topic: {topics['accuracy']:.1%} under it, "
            f"{topics['unfiled']:.1%} under none"
        )
    if probe := metrics.get("robustness"):
        lines += [_probe(name, figures) for name, figures in probe.items()]
    labels = metrics["labels"]
    rows = [["true label", "precision", "recall", "F1", *(f"as {label}" for label in labels)]]
    for label, confusion in zip(labels, metrics["confusion"], strict=True):
        figures = [
            f"{metrics['per_class'][label][key]:.1%}" for key in ("precision", "recall", "f1")
        ]
        rows.append([label, *figures, *map(str, confusion)])
    return "\n".join([*lines, "", _table(rows)])


def describe_comparison(comparison: dict[str, Any]) -> str:
    rows = [[f"against {comparison['baseline']}", "accuracy [95%]", "macro-F1 [95%]"]]
    for run, figures in comparison["differences"].items():
        cells = (
            "{:+.1f} [{:+.1f}, {:+.1f}]".format(*(100 * value for value in figure.values()))
            for figure in figures.values()
        )
        rows.append([run, *cells])
    return _table(rows) + "\nPoints, by paired bootstrap. An interval that holds 0 may be noise."


def _headline(metrics: dict[str, Any]) -> str:
    return f"accuracy {metrics['accuracy']:.1%}, macro-F1 {metrics['macro_f1']:.1%}"


def _probe(name: str, figures: dict[str, Any]) -> str:
    share = "none could be built" if not figures["count"] else f"{figures['failure_rate']:.1%} fail"
    return f"{figures['count']} {name.replace('_', ' ')} probes: {share}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in rows
    )
