"""Typed settings, presets and dotted overrides."""

from absa_tf.config.loading import (
    PRESETS,
    chosen_settings,
    dump_config,
    load_config,
    override,
    parse_override,
)
from absa_tf.config.schema import Config, DataConfig, ModelConfig, TrainConfig

__all__ = [
    "PRESETS",
    "Config",
    "DataConfig",
    "ModelConfig",
    "TrainConfig",
    "chosen_settings",
    "dump_config",
    "load_config",
    "override",
    "parse_override",
]
