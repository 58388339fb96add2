"""Word vectors for the BiLSTM models."""

from typing import Any

import keras
import tensorflow as tf

from absa_tf.config.schema import BiLSTMConfig
from absa_tf.encoders import Sizes
from absa_tf.text.vocabulary import UNKNOWN_ID


class WordEmbedding(keras.layers.Layer):
    """`sizes` has `vocabulary_size`, `embedding_dim` and `fixed_embeddings`."""

    def __init__(self, config: BiLSTMConfig, sizes: Sizes, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dim = sizes["embedding_dim"]
        self.table = self.add_weight(
            (sizes["vocabulary_size"], self.dim),
            "zeros",
            trainable=not sizes["fixed_embeddings"],
            autocast=False,
            name="table",
        )
        self.word_dropout = keras.layers.Dropout(config.word_dropout, dtype="float32")
        self.dropout = keras.layers.Dropout(config.dropout)
        self.built = True

    def call(self, ids: tf.Tensor, training: bool = False) -> tf.Tensor:
        if training:
            is_kept = self.word_dropout(tf.ones_like(ids, tf.float32), training=True) > 0
            ids = tf.where(is_kept, ids, UNKNOWN_ID)
        return self.dropout(tf.gather(self.table.value, ids), training=training)
