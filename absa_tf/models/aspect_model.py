"""An encoder, and the tasks that share its one pass."""

from typing import Any

import keras

from absa_tf.config import ModelConfig
from absa_tf.encoders import Sizes
from absa_tf.encoders.words import BiLSTMEncoder, Encoder, TransformerEncoder
from absa_tf.models.configured import ConfiguredModel
from absa_tf.models.teacher import Teacher
from absa_tf.tasks import Encoded, tasks_for
from absa_tf.text import Features


@keras.saving.register_keras_serializable(package="absa_tf")
class AspectModel(ConfiguredModel):
    """`sizes` has the encoder's sizes and, for the fused head, `teacher`: the teacher's config."""

    def __init__(
        self, settings: ModelConfig | dict, labels: list[str], sizes: Sizes, **kwargs: Any
    ) -> None:
        super().__init__(settings, labels, sizes, **kwargs)
        config = self.settings
        self.encoder: Encoder = (
            BiLSTMEncoder(config.bilstm, sizes, reads_aspect=config.head == "capsules")
            if config.encoder == "bilstm"
            else TransformerEncoder(config.transformer, sizes)
        )
        self.tasks = [task(self) for task in tasks_for(config)]
        self.teacher = Teacher(**sizes["teacher"]) if config.head == "fused" else None
        if self.teacher is not None:
            self.teacher.trainable = False
        self.built = True

    def encode(self, features: Features, training: bool = False) -> Encoded:
        return Encoded(features, self.encoder(features, training=training), training)
