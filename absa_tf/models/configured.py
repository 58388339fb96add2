"""What the saved models share."""

import json
from typing import Any

import keras

from absa_tf.config import ModelConfig
from absa_tf.encoders import Sizes


class ConfiguredModel(keras.Model):
    """A model whose constructor makes all of its weights, from arguments that are saved with it."""

    def __init__(
        self, settings: ModelConfig | dict, labels: list[str], sizes: Sizes, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.settings = ModelConfig.model_validate(settings)
        # As JSON, because Keras replaces a list or dict attribute with a tracking wrapper.
        self._facts = json.dumps({"labels": labels, "sizes": sizes})

    @property
    def labels(self) -> list[str]:
        return json.loads(self._facts)["labels"]

    @property
    def sizes(self) -> Sizes:
        return json.loads(self._facts)["sizes"]

    def get_config(self) -> dict[str, Any]:
        return {"settings": self.settings.model_dump(mode="json"), **json.loads(self._facts)}
