"""What a training or a search began with, so that only the same work resumes it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from absa_tf.config import Config, override
from absa_tf.data.corpus import Corpus
from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.runs import run_folder

Identity = dict[str, Any]


def training_identity(config: Config, corpus: Corpus, other_runs: Iterable[str] = ()) -> Identity:
    runs = (config.data.teacher, config.data.init, *other_runs)
    return {
        "config": config.model_dump(mode="json"),
        "data": corpus.fingerprint(),
        "runs": [run_folder.digest(Path(run)) for run in runs if run],
    }


def changed_parts(path: Path, identity: Identity) -> list[str] | None:
    """The parts that differ from the identity stored at `path`, or None if it holds none.

    A part or a setting that an earlier version did not store is no difference.
    """
    held = read_json(path) if path.is_file() else None
    if not isinstance(held, dict) or not isinstance(held.get("config"), dict) or "data" not in held:
        return None
    try:
        held["config"] = override(Config(), held["config"]).model_dump(mode="json")
    except InputError:  # A later version's settings.
        return ["config"]
    return [name for name, part in identity.items() if held.get(name, part) != part]
