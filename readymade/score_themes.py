"""Score topics and found themes against people's themes in FABSA, and part ratings of lounges."""

import argparse
import ast
import json
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import normalized_mutual_info_score

import absa_tf
from absa_tf.cli import command, start_tensorflow
from absa_tf.data.topics import wordings
from absa_tf.records import Example, Prediction
from absa_tf.scoring import Evaluation
from absa_tf.scoring.metrics import score_sets
from absa_tf.scoring.opinions import touch
from absa_tf.themes import OVERALL, Finding, file_findings
from readymade.documents import documents
from readymade.measure import feedback

FABSA, LOUNGES = "feedback/measure/fabsa.csv.gz", "feedback/measure/lounges.csv.gz"
_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
_PARTS: tuple[str, ...] = ("comfort", "cleanliness", "bar_beverages", "catering", "washrooms")
_PARTS += ("wifi_connectivity", "staff_service")
# Each part is a stride through the file, and the two never meet.
_ROWS = {"dev": slice(0, None, 6), "test": slice(1, None, 3)}


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m readymade.score_themes", description=__doc__)
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("--dev", action="store_true", help="the figures to make choices by")
    args = parser.parse_args(argv)
    start_tensorflow()
    model, part = absa_tf.load(args.run, int8=True), "dev" if args.dev else "test"
    figures = _fabsa(model, part) | _lounges(model, part) | _without_own_topic(model, part)
    print(json.dumps({name: round(float(value), 4) for name, value in figures.items()}, indent=1))


def _fabsa(model: Any, part: str) -> dict[str, float]:
    labels = [
        [
            (theme.replace(".", " ").replace("-", " "), int(sign))
            for theme, _, sign in (label.rpartition(".") for label in ast.literal_eval(cell))
            if theme.strip(".")
        ]
        for cell in documents(FABSA, "labels")[_ROWS[part]]
    ]
    names = sorted({theme for row in labels for theme, _ in row})
    found = model.with_topics(names).predict(documents(FABSA, "text")[_ROWS[part]])
    true = {(row, *label) for row, some in enumerate(labels) for label in some}
    said = {
        (row, one.topic, _SIGNS[one.polarity])
        for row, answer in enumerate(found)
        for one in answer.opinions
        if one.topic
    }
    findings = list(map(findings_of, found))
    filed = file_findings(Counter(one for some in findings for one in some), model.embed).filed
    single = [row for row, some in enumerate(labels) if len({theme for theme, _ in some}) == 1]
    themes = [main_theme([filed[one].topic for one in findings[row]]) for row in single]
    return {
        "fabsa, names given, F1": score_sets(true, said)["f1"],
        "fabsa, themes found, NMI": normalized_mutual_info_score(
            [labels[row][0][0] for row in single], themes
        ),
    }


def findings_of(answer: Prediction) -> list[Finding]:
    return [
        Finding(term, one.text, one.polarity, bool(one.request))
        for one in answer.opinions
        for term in ["" if one.aspect is None else answer.aspects[one.aspect].term]
    ]


def main_theme(themes: list[str]) -> str:
    """A review's commonest. A bare verdict counts only if it says nothing else."""
    particular = Counter(theme for theme in themes if theme not in ("", OVERALL))
    return particular.most_common(1)[0][0] if particular else max(themes, default="")


def _lounges(model: Any, part: str) -> dict[str, float]:
    found = model.with_topics(_PARTS).predict(documents(LOUNGES, "content")[_ROWS[part]])
    figures = {}
    for name in _PARTS:
        ratings = documents(LOUNGES, f"{name}_rating")[_ROWS[part]]
        pairs = [
            (float(rating), np.mean(signs))
            for rating, answer in zip(ratings, found, strict=True)
            if rating
            and (signs := [_SIGNS[one.polarity] for one in answer.opinions if one.topic == name])
        ]
        figures[f"lounges, {name}"] = spearmanr(*zip(*pairs, strict=True)).statistic
    return figures | {"lounges, mean Spearman": float(np.mean(list(figures.values())))}


def _without_own_topic(model: Any, part: str) -> dict[str, float]:
    """Each source's topics are dealt into three, and each third is taken off the list in turn."""
    has_topic: dict[bool, list[bool]] = {True: [], False: []}
    for name, examples in feedback(part).items():
        if name not in ("fabsa", "lounges", "written-patients"):
            continue
        topics = sorted({one.topic for text in examples for one in text.opinions if one.topic})
        for third in range(3):
            listed = [topic for at, topic in enumerate(topics) if at % 3 != third]
            asked = model.with_topics([wordings(topic)[0] for topic in listed])
            for example, answer in zip(examples, Evaluation(asked, examples).found, strict=True):
                for own, topic in _found_topics(example, answer):
                    has_topic[own in listed].append(topic is not None)
    return {
        "own topic missing, given none": 1 - float(np.mean(has_topic[False])),
        "own topic listed, given one": float(np.mean(has_topic[True])),
    }


def _found_topics(example: Example, answer: Prediction) -> list[tuple[str, str | None]]:
    marked: Any = example.opinions
    return [
        (true.topic, one.topic)
        for one in answer.opinions
        if (
            true := next(
                (each for each in marked if touch((each.start, each.end), (one.start, one.end))),
                None,
            )
        )
        if true.topic
    ]


if __name__ == "__main__":
    sys.exit(main())
