"""The pictures of `docs/results.md`."""

import statistics
from pathlib import Path

import regex
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from absa_tf.data.words.pattern import WORD
from experiments.cases import CASE_MODELS, CASES, Case, case_experiment
from experiments.published import SWEEPS
from experiments.tables import Summary

_STYLES = {
    "iacapsnet": {"color": "#009e73", "marker": "D"},
    "atn-ag": {"color": "#0072b2", "marker": "o"},
    "atn-af": {"color": "#d55e00", "marker": "s"},
}
_LINE_CHARACTERS = 104


def draw_sweeps(summary: Summary, path: Path) -> None:
    figure = Figure((10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(SWEEPS), sharey=True)
    for panel, (setting, models) in zip(panels, SWEEPS.items(), strict=True):
        for model, experiments in models.items():
            runs = {at: seen for at, name in experiments.items() if (seen := summary.values(name))}
            means = [statistics.mean(seen) for seen in runs.values()]
            panel.plot(list(runs), means, label=model, **_STYLES[model])
            for at, seen in runs.items():
                panel.scatter([at] * len(seen), seen, s=10, alpha=0.4, **_STYLES[model])
            panel.set_xticks(list(experiments))
        panel.set_xlabel(setting)
        panel.legend(frameon=False)
        panel.grid(axis="y", alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("test accuracy (%)")
    figure.savefig(path, dpi=100)


def draw_cases(summary: Summary, path: Path) -> None:
    answers = {
        model: row["cases"]
        for model in CASE_MODELS
        for row in summary.rows(case_experiment(model))
        if "cases" in row
    }
    figure = Figure((10, 0.27 * len(CASES) * (len(answers) + 1.5)), layout="constrained")
    for at, (panel, case) in enumerate(zip(figure.subplots(len(CASES)), CASES, strict=True)):
        panel.set(xlim=(0, _LINE_CHARACTERS + 24), ylim=(len(answers) or 1, 0))
        panel.axis("off")
        title = f"{case.aspect}: {case.polarity}"
        panel.set_title(title, loc="left", fontsize=10, fontweight="bold", pad=3)
        for line, (model, explained) in enumerate(answers.items()):
            _draw_line(panel, line, model, case, **explained[at])
    figure.savefig(path, dpi=100)


def _draw_line(
    panel: Axes, line: int, model: str, case: Case, polarity: str, weights: list[float]
) -> None:
    verdict = "✓" if polarity == case.polarity else "✗"
    panel.text(0, line + 0.5, model, va="center", size=9)
    panel.text(12, line + 0.5, f"{verdict} {polarity}", va="center", size=9)
    left = 25.0
    for word, weight in zip(regex.findall(WORD, case.text), weights, strict=True):
        width, shade = len(word) + 1.6, weight**0.5
        panel.barh(line + 0.5, width - 0.2, 0.9, left, color=colormaps["Blues"](shade))
        colour = "white" if shade > 0.6 else "black"
        panel.text(left + width / 2, line + 0.5, word, ha="center", va="center", size=9, c=colour)
        left += width
