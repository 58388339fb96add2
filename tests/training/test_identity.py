"""Only the same work resumes an unfinished training or search."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from absa_tf.config import load_config
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.data.files import write_json
from absa_tf.records import Example, Opinion, SoftTargets
from absa_tf.runs import run_folder
from absa_tf.runs.identity import changed_parts, settled, training_identity

OPINION = Opinion(0, 4, None, "positive")
EXAMPLE = Example("Good.", opinions=(OPINION,))


def corpus_of(example):
    return Corpus([example], [], [], ["positive"])


def identity_of(preset):
    return training_identity(settled(load_config(preset), corpus_of(EXAMPLE)), corpus_of(EXAMPLE))


def test_the_fingerprint_covers_every_kind_of_label():
    soft = [{"tags": SoftTargets(np.zeros((1, 4)), np.full((1, 3), one))} for one in (0.1, 0.2)]
    examples = [
        EXAMPLE,
        replace(EXAMPLE, question="Pros"),
        replace(EXAMPLE, marks_all_aspects=False),
        replace(EXAMPLE, opinions=(replace(OPINION, request=False),)),
        replace(EXAMPLE, opinions=(replace(OPINION, reason="quality"),)),
        *(replace(EXAMPLE, soft=one) for one in soft),
    ]
    assert len({corpus_of(one).fingerprint() for one in examples}) == len(examples)


def test_a_warm_start_does_not_resume_on_other_ready_made_weights(tmp_path, monkeypatch):
    write_json(stored := tmp_path / "identity.json", identity_of("encoder-small"))
    copy = shutil.copytree(run_folder.READY_MADE_FOLDER, tmp_path / "ready_made")
    monkeypatch.setattr(run_folder, "READY_MADE_FOLDER", copy)
    assert changed_parts(stored, identity_of("encoder-small")) == []
    (copy / "reviews-small" / run_folder.ADAPTER).write_bytes(b"other weights")
    assert changed_parts(stored, identity_of("encoder-small")) == ["ready-made weights"]


@pytest.mark.parametrize(
    ("preset", "changed"), [("encoder-small", ["ready-made weights"]), ("base-asc", [])]
)
def test_a_releases_work_resumes_unless_it_had_a_warm_start(preset, changed, tmp_path):
    identity = identity_of(preset)
    released = {"config": identity["config"], "data": "a digest of another kind", "runs": []}
    write_json(stored := tmp_path / "identity.json", released)
    assert changed_parts(stored, identity) == changed
    assert changed_parts(stored, identity, strict=True) == ["data", *changed]
