"""What a training or a search began with, so that only the same work resumes it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from absa_tf.config import Config, override
from absa_tf.data.corpus import Corpus
from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.records import Example
from absa_tf.runs import run_folder
from absa_tf.runs.stored import is_identity
from absa_tf.scoring.topics import marked_topics

Identity = dict[str, Any]


def settled(config: Config, corpus: Corpus, stored: Path | None = None) -> Config:
    """`config` with each `auto` decided by the training data.

    Work whose identity at `stored` is older than these settings goes on without them.
    """
    model = config.model
    held = stored and _held(stored)
    may_learn = not held or "opinions" in held["config"].get("model", {})
    rows = [one for one in corpus.train if may_learn and isinstance(one, Example)]
    changes: dict[str, Any] = {} if may_learn else {"train.rehearse": 0}
    if model.opinions == "auto":
        finds = changes["model.opinions"] = model.extract and any(
            one.marks_opinions for one in rows
        )
        if finds:
            changes["train.monitor"] = list(dict.fromkeys([*config.train.monitor, "triplet_f1"]))
    if model.topics == "auto":
        changes["model.topics"] = model.encoder == "transformer" and bool(marked_topics(rows))
    return override(config, changes) if changes else config


def training_identity(config: Config, corpus: Corpus, other_runs: Iterable[str] = ()) -> Identity:
    runs = (config.data.teacher, config.data.init, *other_runs)
    return {
        "config": config.model_dump(mode="json"),
        "data": corpus.fingerprint(True in (config.model.opinions, config.model.topics)),
        "runs": [run_folder.digest(Path(run)) for run in runs if run],
    }


def changed_parts(path: Path, identity: Identity) -> list[str] | None:
    """The parts that differ from the identity stored at `path`, or None if it holds none.

    A part or a setting that an earlier version did not store is no difference.
    """
    if not (held := _held(path)):
        return None
    try:
        held["config"] = override(Config(), held["config"]).model_dump(mode="json")
    except InputError:  # A later version's settings.
        return ["config"]
    return [name for name, part in identity.items() if held.get(name, part) != part]


def _held(path: Path) -> Identity | None:
    held = read_json(path) if path.is_file() else None
    return held if is_identity(held) else None
