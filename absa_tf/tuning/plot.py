"""The dev score against each setting."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from absa_tf.data.files import staged
from absa_tf.tuning.outcomes import Outcome
from absa_tf.tuning.space import Dimension, Space

_COLUMNS = 4
_STYLES: dict[str, dict[str, Any]] = {
    "stopped early by Hyperband": {"facecolors": "none", "edgecolors": "#0072b2", "s": 28},
    "trial": {"color": "#0072b2", "s": 28},
    "unchanged config": {"color": "#333333", "marker": "D", "s": 40},
    "best": {"color": "#e69f00", "marker": "*", "s": 170, "edgecolors": "#333333", "lw": 0.5},
    "failed": {"color": "#d55e00", "marker": "x", "s": 36, "clip_on": False},
}


def plot_trials(space: Space, outcomes: Sequence[Outcome], best: Outcome, path: Path) -> None:
    # A promoted trial is drawn once, with its last score.
    latest = list({repr(outcome.settings): outcome for outcome in outcomes}.values())
    longest = max(outcome.epoch_limit for outcome in outcomes)
    groups: dict[str, list[Outcome]] = {kind: [] for kind in _STYLES}
    for outcome in latest:
        is_cut = outcome.epoch_limit < longest and "train.epochs" not in space
        kind = "stopped early by Hyperband" if is_cut else "trial"
        kind = "failed" if outcome.error else kind if outcome.number else "unchanged config"
        groups[kind].append(outcome)
    groups["best"] = [best]

    rows = math.ceil(len(space) / _COLUMNS)
    columns = math.ceil(len(space) / rows)
    figure = Figure((max(3.2 * columns, 7), 2.7 * rows + 0.6), layout="constrained")
    panels = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
    legend: dict[str, Any] = {}
    for panel, (key, dimension) in zip(panels, space.items(), strict=False):
        legend |= _draw(panel, key, dimension, groups)
    for panel in panels[len(space) :]:
        panel.remove()
    figure.supylabel("dev score", fontsize="medium")
    figure.legend(legend.values(), legend, loc="outside upper center", ncols=5, frameon=False)
    with staged(path) as draft:
        figure.savefig(draft, dpi=110)


def _draw(
    panel: Axes, key: str, dimension: Dimension, groups: dict[str, list[Outcome]]
) -> dict[str, Any]:
    seen = [one.settings[key] for group in groups.values() for one in group if key in one.settings]
    # The unchanged config may lie outside the space, even at a value that its scale cannot show.
    names = list(dict.fromkeys(map(str, dimension.choices + seen))) if dimension.choices else []
    drawn = {}
    for kind, group in groups.items():
        shown = [
            one
            for one in group
            if key in one.settings
            and (
                names
                or (one.settings[key] is not None and (one.settings[key] or not dimension.log))
            )
        ]
        if not shown:
            continue
        x = [names.index(str(one.settings[key])) if names else one.settings[key] for one in shown]
        # A failed trial has no score, and goes along the foot of the panel.
        place = panel.get_xaxis_transform() if kind == "failed" else panel.transData
        y = [one.score or 0.0 for one in shown]
        drawn[kind] = panel.scatter(x, y, transform=place, **_STYLES[kind])
        panel.update_datalim([(one, 0) for one in x], updatey=False)

    if names:
        panel.set_xticks(range(len(names)), [name[-24:] for name in names], parse_math=False)
        panel.set_xlim(-0.5, len(names) - 0.5)
    else:
        panel.update_datalim([(dimension.min, 0), (dimension.max, 0)], updatey=False)  # type: ignore[arg-type]
        if dimension.log:
            panel.set_xscale("log")
            decades = math.log10(dimension.max / dimension.min)  # type: ignore[operator]
            panel.xaxis.set_major_locator(LogLocator(subs=(1, 3) if decades <= 2.5 else (1,)))
            panel.xaxis.set_major_formatter("{x:g}")
            panel.xaxis.set_minor_formatter(NullFormatter())
        else:
            panel.xaxis.set_major_locator(MaxNLocator(5, integer=dimension.is_whole))
        panel.autoscale_view()
    panel.set_xlabel(key)
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="y", alpha=0.3)
    panel.spines[["top", "right"]].set_visible(False)
    return drawn
