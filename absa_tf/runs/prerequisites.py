"""Checks of what a config refers to, quick enough to come before TensorFlow is imported."""

from pathlib import Path

from absa_tf.config import Config
from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.runs import run_folder


def check_prerequisites(config: Config, is_teacher: bool = False) -> None:
    data, model = config.data, config.model
    if is_teacher and (model.encoder != "bilstm" or model.head != "attention" or data.init):
        raise InputError(
            "the teacher is a new BiLSTM with attention; remove the setting that differs"
        )
    if is_teacher and config.train.augment:
        raise InputError("train.augment needs aspects, and a teacher has none; remove that setting")
    carries_teacher = False
    if data.init:
        earlier = run_folder.run_config(run_folder.check_run(data.init)).model
        if (earlier.encoder, earlier.transformer.name) != (model.encoder, model.transformer.name):
            raise InputError(f"--init keeps the encoder of {data.init}; remove that setting")
        carries_teacher = earlier.head == "fused"
    if data.teacher:
        run_folder.check_run(data.teacher, "teacher")
    elif model.needs_teacher and not carries_teacher:
        raise InputError(
            "this model learns from a document-level teacher: add --teacher RUN. To make one from "
            "reviews with a label or a rating:\n"
            "  absa-tf pretrain --train reviews.csv --vectors VECTORS --out runs/teacher"
        )


def inherited_labels(config: Config) -> list[str]:
    """A few corrections may lack a label, which a run that asks to be rehearsed must not lose."""
    if not config.data.init:
        return []
    parent = run_folder.check_run(config.data.init)
    keeps = run_folder.run_config(parent).train.rehearse
    return read_json(parent / run_folder.LABELS) if keeps else []


def warm_start(config: Config) -> Path | None:
    """The ready-made model that `config` starts from, if any.

    Not under low-rank training, whose stored adapter must fit the plain encoder.
    """
    data, model = config.data, config.model
    if not data.warm_start or data.init or model.encoder != "transformer" or model.adapter_rank:
        return None
    for name in run_folder.READY_MADE:
        folder = run_folder.READY_MADE_FOLDER / name
        if run_folder.run_config(folder).model.transformer.name == model.transformer.name:
            return folder
    return None
