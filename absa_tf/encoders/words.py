"""The two encoders. Each reads a passage once, then gives word vectors for each of its aspects."""

from typing import TypeVar

import keras
import tensorflow as tf

from absa_tf.config.schema import BiLSTMConfig, TransformerConfig
from absa_tf.encoders import Sizes
from absa_tf.encoders.packed_lstm import PackedBiLSTM
from absa_tf.encoders.packed_transformer import PackedTransformer
from absa_tf.encoders.word_embedding import WordEmbedding
from absa_tf.layers import AspectPositionEmbedding
from absa_tf.layers.position_embedding import aspect_distance
from absa_tf.text import Features, Spans

LayerT = TypeVar("LayerT", bound=keras.layers.Layer)


def built(layer: LayerT, *shapes: tuple[int | None, ...]) -> LayerT:
    layer.build(*shapes)
    return layer


class Encoder(keras.layers.Layer):
    """`call` gives the passages' `(passages, words, any)` vectors, which no aspect has changed."""

    output_dim: int

    def context(
        self, passages: tf.Tensor, spans: Spans, word_count: tf.Tensor, training: bool
    ) -> tf.Tensor:
        """`(aspects, words, output_dim)`: each aspect's passage."""
        return tf.gather(passages, spans.passage)

    def aspect(
        self, passages: tf.Tensor, context: tf.Tensor, spans: Spans, training: bool
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """`(aspects, aspect_words, output_dim)` and each aspect's word count."""
        return spans.words_of(context, tf.range(tf.size(spans.first)))


class BiLSTMEncoder(Encoder):
    """Word vectors and distances from the aspect, through a BiLSTM: one pass for each aspect."""

    def __init__(self, config: BiLSTMConfig, sizes: Sizes, reads_aspect: bool) -> None:
        super().__init__()
        units, position_dim = config.units, config.position_dim
        self.output_dim = 2 * units
        self.embedding = WordEmbedding(config, sizes)
        self.position = built(AspectPositionEmbedding(position_dim), (None, None))
        self.lstm = PackedBiLSTM([self.embedding.dim, position_dim], units)
        self.aspect_lstm = None
        if reads_aspect and config.aspect_encoder:
            self.aspect_lstm = PackedBiLSTM([self.embedding.dim], units)
        self.built = True

    def call(self, features: Features, training: bool = False) -> tf.Tensor:
        return self.embedding(features["word_ids"], training=training)

    def context(
        self, passages: tf.Tensor, spans: Spans, word_count: tf.Tensor, training: bool
    ) -> tf.Tensor:
        width = tf.shape(passages)[1]
        distance = tf.minimum(aspect_distance(spans.mask(width)), self.position.max_distance)
        picks = [spans.passage[:, None] * width + tf.range(width), distance]
        parts = [passages, tf.convert_to_tensor(self.position.embeddings)]
        return self.lstm(parts, word_count, training=training, picks=picks)

    def aspect(
        self, passages: tf.Tensor, context: tf.Tensor, spans: Spans, training: bool
    ) -> tuple[tf.Tensor, tf.Tensor]:
        if self.aspect_lstm is None:
            return super().aspect(passages, context, spans, training)
        vectors, count = spans.words_of(passages, spans.passage)
        return self.aspect_lstm([vectors], count, training=training), count


class TransformerEncoder(Encoder):
    """A pretrained transformer; a word's vector is the mean of its pieces' states."""

    def __init__(self, options: TransformerConfig, sizes: Sizes) -> None:
        super().__init__()
        self.output_dim = sizes["hidden_dim"]
        self.transformer = PackedTransformer(sizes, options.dropout, options.train_embeddings)
        self.built = True

    def call(self, features: Features, training: bool = False) -> tf.Tensor:
        states = self.transformer(features["piece_ids"], features["piece_count"], training=training)
        piece = tf.range(tf.shape(states)[1])
        first, stop = features["first_piece"][..., None], features["stop_piece"][..., None]
        share = tf.cast((piece >= first) & (piece < stop), tf.float32)  # (passages, words, pieces)
        share /= tf.cast(tf.maximum(stop - first, 1), tf.float32)
        # With one word a passage, this product's gradient would have an inner size of 1, on which
        # oneDNN has corrupted the heap (see `layers.masking`). A dummy row avoids that.
        return (tf.pad(share, [[0, 0], [0, 1], [0, 0]]) @ states)[:, :-1]
