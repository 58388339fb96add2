"""Settings that were changed, and that the chosen model never reads."""

from collections.abc import Iterator
from typing import Any

from absa_tf.config.schema import Config


def idle_changes(config: Config, preset: Config) -> list[str]:
    """A warning for each setting of `config` that differs from `preset` to no effect."""
    before, idle = dict(flattened(preset.model_dump())), _idle_settings(config)
    unset = dict(flattened(Config().model_dump()))  # Undoing a preset's choice is no mistake.
    return [
        f"{key} has no effect: it needs {needs}."
        for key, value in flattened(config.model_dump())
        if value not in (before[key], unset[key])
        if (needs := next((why for keys, why in idle if key.startswith(keys)), None))
    ]


def flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _idle_settings(config: Config) -> list[tuple[tuple[str, ...], str]]:
    """The starts of their keys, and what they would need."""
    data, model, capsules = config.data, config.model, config.model.capsules
    is_bilstm, has_capsules = model.encoder == "bilstm", model.head == "capsules"
    is_warm = data.warm_start and not (data.init or model.adapter_rank)
    rules = [
        (is_bilstm, "a BiLSTM preset", "model.bilstm. data.vectors data.common_words"),
        (
            not is_bilstm,
            "an encoder preset",
            "model.transformer. model.topic train.encoder_learning_rate train.layer_decay "
            "data.warm_start",
        ),
        (has_capsules, "model.head=capsules", "model.capsules. model.bilstm.aspect_encoder"),
        (not has_capsules, "another head than capsules", "model.classify_aspect"),
        (
            capsules.routing == "em",
            "model.capsules.routing=em",
            "model.capsules.inverse_temperature model.capsules.learn_ model.capsules.variance_",
        ),
        (
            has_capsules and capsules.routing == "em",
            "capsules with EM routing",
            "train.routing_rate_factor",
        ),
        (capsules.loss == "spread", "model.capsules.loss=spread", "model.capsules.margin"),
        (capsules.attention, "model.capsules.attention=true", "model.capsules.key_dim"),
        (model.needs_teacher, "a guided or fused head", "data.teacher model.transfer."),
        (model.is_guided, "a guided head", "model.transfer.guidance_ model.transfer.decay"),
        (model.extract, "model.extract=true", "train.tag_weight"),
        (model.opinions, "model.opinions", "model.pairs."),
        (model.topics, "model.topics", "train.topic_weight"),
        (data.vectors, "--vectors", "data.common_words"),
        (not data.vectors, "learned embeddings, not --vectors", "model.bilstm.embedding_dim"),
        (not data.dev, "a dev set cut from the training data", "data.dev_fraction"),
        (is_warm, "a warm start, so no --init or low rank", "train.warm_share"),
        (data.init, "--init", "train.rehearse"),
        (config.train.augment, "train.augment above 0", "train.contrast"),
        (config.train.refit, "train.refit=true", "train.refit_epochs"),
    ]
    return [(tuple(keys.split()), needs) for is_read, needs, keys in rules if not is_read]
