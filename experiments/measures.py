"""What the results file keeps of a finished run. Scores are percentages."""

from pathlib import Path
from typing import Any

import absa_tf
from absa_tf import scoring
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.data.files import read_json
from absa_tf.records import Analyzer
from absa_tf.runs import run_folder
from absa_tf.scoring.metrics import figures
from experiments.cases import CASE_MODELS, CASES, case_experiment
from experiments.plan import Run
from experiments.results import Row


def measure(run: Run, folder: Path, corpus: Corpus) -> Row:
    metrics = read_json(folder / run_folder.METRICS)
    row: Row = {"best_epoch": metrics["best_epoch"], "epochs": len(metrics["history"])}
    for split in ("dev", "test"):
        if split in metrics:
            row[split] = _percent(figures(metrics[split]) | {"ece": metrics[split]["ece"]})
    if vectors := run_folder.run_config(folder).data.vectors:
        row["vectors"] = Path(vectors).name

    is_case = run.seed == 0 and run.name in map(case_experiment, CASE_MODELS)
    if is_case or run.config.model.encoder == "transformer":
        model, examples = absa_tf.load(folder, int8=False), corpus.test or corpus.dev
        plain = scoring.evaluate(model, examples, extraction=False)
        probes = scoring.probe_robustness(model, examples, plain)
        row["test" if corpus.test else "dev"] |= _percent(
            {name: probe["failure_rate"] for name, probe in probes.items() if probe["count"]}
        )
        if is_case:
            row["cases"] = _explain_cases(model)
    return row


def _explain_cases(model: Analyzer) -> list[dict[str, Any]]:
    texts, terms = [case.text for case in CASES], [case.aspect for case in CASES]
    answers = [one.aspects[0] for one in model.predict(texts, terms, explain=True)]
    return [
        {
            "polarity": answer.polarity,
            "weights": [round(word.weight, 3) for word in answer.words or []],
        }
        for answer in answers
    ]


def _percent(fractions: dict[str, float]) -> dict[str, float]:
    return {name: round(100 * value, 2) for name, value in fractions.items()}
