"""Score a model on domains that it never saw. Without --dev, record the figures."""

import argparse
import json
import os
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import absa_tf
from absa_tf import scoring
from absa_tf.cli import command, start_tensorflow
from absa_tf.data.files import read_json, write_json
from absa_tf.data.topics import Topics, read_topics, wordings
from absa_tf.records import Example
from absa_tf.scoring.topics import marked_topics, score_topics
from readymade.labels import DATA, read_labels
from readymade.measure import score_feedback, score_typed, summary, text_counts
from readymade.public import quad_examples
from readymade.sources import DEV_DOMAINS, unseen

RESULTS = Path(__file__).with_name("results.json")
_DEV_TEXTS = 600
_TOPIC_TEXTS = 800


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m readymade.score", description=__doc__)
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("--dev", action="store_true", help="the figures to make choices by")
    parser.add_argument("--only", nargs="+", choices=["feedback", "benchmarks", "topics"])
    args = parser.parse_args(argv)
    start_tensorflow()
    model = absa_tf.load(args.run, int8=True)
    parts = {
        "feedback": lambda: _feedback(model, "dev" if args.dev else "test"),
        "benchmarks": lambda: _sentiment(model, args.dev),
        "topics": lambda: _dev_topics(model) if args.dev else _topics(model),
    }
    for part in args.only or parts:
        figures = parts[part]()
        print(json.dumps(figures, indent=1), flush=True)
        if not args.dev:
            results = read_json(RESULTS) if RESULTS.exists() else {}
            write_json(RESULTS, results | {args.run: results.get(args.run, {}) | figures})


def _feedback(model: Any, part: str) -> dict[str, Any]:
    figures = score_feedback(model, part) | {"typed": score_typed(model, part)}
    for name in ["flightabsa", *["gerest"] * _is_multilingual(model)]:
        examples = quad_examples(f"feedback/measure/{name}-{part}.txt")
        figures[name] = summary(text_counts(model, examples))
    return figures


def _is_multilingual(model: Any) -> bool:
    return "multilingual" in model.settings.transformer.name


def _sentiment(model: Any, is_dev: bool) -> dict[str, Any]:
    # No SemEval file is trained on, so their training parts serve as dev sets.
    part = "train" if is_dev else "test"
    sets: dict[str, Any] = {
        "dmaste-unseen": "dmaste-unseen:dev" if is_dev else "dmaste-unseen:test",
        "restaurants": f"semeval14-restaurants:{part}",
        "laptops": f"semeval14-laptops:{part}",
    }
    if _is_multilingual(model):
        sets["spanish"] = _semeval16(f"restaurants_{part}_spanish.xml.dat")
    if _is_multilingual(model) and not is_dev:
        measure = Path(os.environ["ABSA_TF_DATA"], "feedback/measure")
        sets |= {name: measure / f"{name}.txt" for name in ("chinese-camera", "chinese-car")}
    figures = {}
    for name, files in sets.items():
        examples = unseen(files)
        if is_dev:
            count = _DEV_TEXTS // 3 if name == "dmaste-unseen" else _DEV_TEXTS
            examples = random.Random(0).sample(examples, count)
        metrics = scoring.evaluate(model, examples).metrics
        kept = ("count", "accuracy", "macro_f1", "ece", "opinion_ece")
        found = ("polar_overlap", "opinion_overlap", "triplet", "implicit_overlap")
        figures[name] = {key: round(metrics[key], 4) for key in kept if key in metrics}
        figures[name] |= {key: round(metrics[key]["f1"], 4) for key in found if key in metrics}
    return figures


def _semeval16(name: str) -> Path:
    return Path(os.environ["ABSA_TF_DATA"], "semeval16", name)


def _topics(model: Any) -> dict[str, Any]:
    examples = unseen(_semeval16("ABSA16_Restaurants_Train_SB1_v2.xml"))
    examples = random.Random(0).sample(examples, _TOPIC_TEXTS)
    by_entity = [
        replace(
            one,
            opinions=tuple(
                replace(each, topic=str(each.topic).partition("#")[0]) for each in one.opinions
            ),
        )
        for one in examples
    ]
    described = read_topics(Path(__file__).with_name("topics.yaml"))
    return {
        "six topics, names": _filed(model, by_entity, read_topics(list(described))),
        "six topics, examples": _filed(model, by_entity, described),
        "twelve topics, names": _filed(model, examples, read_topics(marked_topics(examples))),
    }


def _dev_topics(model: Any) -> dict[str, Any]:
    figures = {}
    for domain in DEV_DOMAINS:
        examples = read_labels(DATA / "written" / f"{domain}.jsonl")
        names = list(dict.fromkeys(wordings(topic)[0] for topic in marked_topics(examples)))
        figures[f"{domain} topics"] = _filed(model, examples, read_topics(names))
    return figures


def _filed(model: Any, examples: list[Example], topics: Topics) -> dict[str, float]:
    evaluation = scoring.Evaluation(model.with_topics(topics), examples)
    scores = score_topics(evaluation, list(topics))["topics"]
    return {key: round(value, 4) for key, value in scores.items()}


if __name__ == "__main__":
    sys.exit(main())
