"""What a training or a search began with, so that only the same work resumes it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from absa_tf.config import Config, override
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.records import Example
from absa_tf.runs import run_folder
from absa_tf.runs.migration import IDENTITY_VERSION, Identity, read_identity
from absa_tf.runs.prerequisites import warm_start
from absa_tf.scoring.topics import marked_topics

_PART_NAMES = {
    "config": "settings",
    "runs": "teacher or --init run",
    "warm_start": "ready-made weights",
    "version": "release of absa_tf",
}


def settled(config: Config, corpus: Corpus) -> Config:
    """`config` with each `auto` decided by the training data."""
    model = config.model
    rows = [one for one in corpus.train if isinstance(one, Example)]
    changes: dict[str, Any] = {}
    if model.opinions == "auto":
        finds = changes["model.opinions"] = model.extract and any(
            one.marks_opinions for one in rows
        )
        if finds:
            changes["train.monitor"] = list(dict.fromkeys([*config.train.monitor, "triplet_f1"]))
    if model.topics == "auto":
        changes["model.topics"] = model.encoder == "transformer" and bool(marked_topics(rows))
    if model.requests == "auto":
        changes["model.requests"] = changes.get("model.opinions", model.opinions) and any(
            opinion.request for one in rows for opinion in one.opinions
        )
    if model.questions == "auto":
        changes["model.questions"] = model.encoder == "transformer" and any(
            one.question for one in rows
        )
    return override(config, changes) if changes else config


def training_identity(config: Config, corpus: Corpus, other_runs: Iterable[str] = ()) -> Identity:
    runs = (config.data.teacher, config.data.init, *other_runs)
    ready_made = warm_start(config)
    return {
        "version": IDENTITY_VERSION,
        "config": config.model_dump(mode="json"),
        "data": corpus.fingerprint(),
        "runs": [run_folder.digest(Path(run)) for run in runs if run],
        # A checkpoint lacks the frozen weights, so it only fits the ones that it began with.
        "warm_start": ready_made and run_folder.digest(ready_made),
    }


def changed_parts(path: Path, identity: Identity, strict: bool = False) -> list[str] | None:
    """What differs from the identity stored at `path`, in words, or None if it holds none.

    A part that is not stored, or can no longer be compared, differs only if `strict`.
    """
    if not (held := read_identity(path)):
        return None
    changed = [
        name for name, part in identity.items() if (held[name] != part if name in held else strict)
    ]
    return [_PART_NAMES.get(name, name) for name in changed]
