"""The fast transformer: dense layers on real pieces only, and one product for query, key and value.

It computes what BERT, RoBERTa and XLM-R do; `pretrained.py` fills it.
"""

import functools
from collections.abc import Callable

import keras
import tensorflow as tf

from absa_tf.encoders import LAYERS_FUNCTION, Sizes
from absa_tf.encoders.adapters import adapter_scale


class PackedAttention:
    """Self-attention within passages whose pieces are the rows of one matrix. Only it pads them."""

    def __init__(self, counts: tf.Tensor, rows: tf.Tensor, heads: int) -> None:
        width, head = tf.reduce_max(counts), tf.range(heads)
        is_real, packed = _packed_index(counts, width)
        real = tf.cast(tf.where(is_real), tf.int32)
        passage, position = tf.unstack(tf.pad(real, [[0, rows - tf.shape(real)[0]], [0, 0]]), 2, 1)
        queries = packed[:, None, :] * (3 * heads) + head[:, None]  # (passages, heads, width)
        self._heads, self._to_heads = heads, [queries, queries + heads, queries + 2 * heads]
        self._from_heads = (passage[:, None] * heads + head) * width + position[:, None]
        self._padding_bias = tf.where(is_real, 0.0, -1e9)[:, None, None]

    def __call__(self, query_key_value: tf.Tensor, drop: Callable) -> tf.Tensor:
        """From `(pieces, 3 * dim)` to `(pieces, dim)`. `drop` is the dropout of its weights."""
        dim = query_key_value.shape[1] // 3
        by_head = tf.reshape(query_key_value, [-1, dim // self._heads])
        # One gather both pads and transposes.
        query, key, value = (tf.gather(by_head, index) for index in self._to_heads)
        scores = tf.matmul(query, key, transpose_b=True) * by_head.shape[1] ** -0.5
        attended = drop(tf.nn.softmax(scores + self._padding_bias)) @ value
        attended = tf.gather(tf.reshape(attended, [-1, by_head.shape[1]]), self._from_heads)
        return tf.reshape(attended, [-1, dim])


class Affine(keras.layers.Layer):
    """A dense layer. Only these use mixed precision: on a CPU, the rest is faster in float32."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.kernel = self.add_weight((inputs, outputs), "zeros", name="kernel")
        self.bias = self.add_weight((outputs,), "zeros", name="bias")
        self.adapter_down = self.adapter_up = None
        self.built = True

    def adapt(self, rank: int) -> None:
        """From now on, learn only a low-rank change of the kernel as it is."""
        inputs, outputs = self.kernel.shape
        self._tracker.unlock()  # As Keras's own `Dense.enable_lora` does.
        spread = keras.initializers.RandomUniform(-(inputs**-0.5), inputs**-0.5)
        self.adapter_down = self.add_weight((inputs, rank), spread, name="adapter_down")
        self.adapter_up = self.add_weight((rank, outputs), "zeros", name="adapter_up")
        self._tracker.lock()

    def call(self, rows: tf.Tensor) -> tf.Tensor:
        result = tf.nn.bias_add(tf.matmul(rows, self.kernel), self.bias)
        if self.adapter_up is not None:
            narrow = tf.matmul(rows, self.adapter_down) * adapter_scale(self.adapter_up.shape[0])
            result += tf.matmul(narrow, self.adapter_up)
        return tf.cast(result, tf.float32)


class Normalization(keras.layers.Layer):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__(dtype="float32")
        self.epsilon = sizes["epsilon"]
        self.gamma = self.add_weight((sizes["hidden_dim"],), "ones", name="gamma")
        self.beta = self.add_weight((sizes["hidden_dim"],), "zeros", name="beta")
        self.built = True

    def call(self, rows: tf.Tensor) -> tf.Tensor:
        centred = rows - tf.reduce_mean(rows, -1, keepdims=True)
        variance = tf.reduce_mean(tf.square(centred), -1, keepdims=True)
        scaled = centred * tf.math.rsqrt(variance + self.epsilon) * self.gamma
        return tf.nn.bias_add(scaled, self.beta)


class Block(keras.layers.Layer):
    def __init__(self, sizes: Sizes, dropout: float) -> None:
        super().__init__(dtype="float32")
        dim, inner = sizes["hidden_dim"], sizes["intermediate_dim"]
        self.query_key_value = Affine(dim, 3 * dim)
        self.attention_output = Affine(dim, dim)
        self.attention_norm = Normalization(sizes)
        self.expand = Affine(dim, inner)
        self.contract = Affine(inner, dim)
        self.output_norm = Normalization(sizes)
        self.dropout = keras.layers.Dropout(dropout, dtype="float32")
        self.built = True

    def call(
        self, rows: tf.Tensor, *, attend: PackedAttention, training: bool = False
    ) -> tf.Tensor:
        drop = functools.partial(self.dropout, training=training)
        attended = self.attention_output(attend(self.query_key_value(rows), drop))
        rows = self.attention_norm(drop(attended) + rows)
        changed = self.contract(tf.nn.gelu(self.expand(rows)))
        return self.output_norm(drop(changed) + rows)


class PackedTransformer(keras.layers.Layer):
    """`sizes` has `vocabulary_size`, `positions`, `num_layers`, `num_heads`, `hidden_dim`,
    `intermediate_dim` and `epsilon`."""

    def __init__(self, sizes: Sizes, dropout: float, train_embeddings: bool) -> None:
        super().__init__(dtype="float32")
        self.heads, dim = sizes["num_heads"], sizes["hidden_dim"]
        table = {"initializer": "zeros", "trainable": train_embeddings}
        self.pieces = self.add_weight((sizes["vocabulary_size"], dim), name="pieces", **table)
        self.positions = self.add_weight((sizes["positions"], dim), name="positions", **table)
        self.norm = Normalization(sizes)
        self.dropout = keras.layers.Dropout(dropout, dtype="float32")
        self.blocks = [Block(sizes, dropout) for _ in range(sizes["num_layers"])]

        def layers(rows: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
            return self._run_packed(rows, counts, training=False)

        layers.__name__ = LAYERS_FUNCTION
        specs = [tf.TensorSpec([None, dim]), tf.TensorSpec([None], tf.int32)]
        self._traced_layers = tf.function(layers, input_signature=specs, autograph=False)
        self.built = True

    def use_bfloat16(self) -> None:
        """Run the large products in bfloat16; call it before anything is traced."""
        for affine in _affines(self.blocks):
            affine.dtype_policy = "mixed_bfloat16"

    @property
    def is_bfloat16(self) -> bool:
        return self.blocks[0].expand.compute_dtype == "bfloat16"

    def freeze(self, layers: int, rank: int) -> None:
        """Fix the lowest `layers`. With a `rank`, fix all, and give the others adapters."""
        lowest: list = [self.norm, *self.blocks[:layers]] if layers else []
        for weight in self.weights if rank else [one for part in lowest for one in part.weights]:
            weight.trainable = False
        for affine in _affines(self.blocks[layers:]) if rank else ():
            affine.adapt(rank)

    def call(self, ids: tf.Tensor, counts: tf.Tensor, training: bool = False) -> tf.Tensor:
        """`(passages, width, dim)` for `ids`, `(passages, width)`; padding repeats a real state."""
        rows, (_, packed) = self.embedded(ids, counts), _packed_index(counts, tf.shape(ids)[1])
        if training or tf.executing_eagerly():
            return tf.gather(self._run_packed(rows, counts, training), packed)
        return tf.gather(self._traced_layers(rows, counts), packed)

    def embedded(self, ids: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
        """`(pieces, dim)`: the real pieces, one passage after another."""
        real = tf.cast(tf.where(tf.range(tf.shape(ids)[1]) < counts[:, None]), tf.int32)
        # Clip positions beyond the table. Only gibberish has so many pieces in one passage.
        position = tf.minimum(real[:, 1], self.positions.shape[0] - 1)
        rows = tf.gather(self.pieces.value, tf.gather_nd(ids, real))
        return rows + tf.gather(self.positions.value, position)

    def _run_packed(self, rows: tf.Tensor, counts: tf.Tensor, training: bool) -> tf.Tensor:
        rows = self.dropout(self.norm(_round_up_rows(rows)), training=training)
        attend = PackedAttention(counts, tf.shape(rows)[0], self.heads)
        for block in self.blocks:
            rows = block(rows, attend=attend, training=training)
        return rows


def _packed_index(counts: tf.Tensor, width: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Both `(passages, width)`: whether a place holds a piece, and that piece's row."""
    is_real = tf.range(width) < counts[:, None]
    first = tf.cumsum(counts, exclusive=True)[:, None]
    return is_real, first + tf.where(is_real, tf.range(width), 0)


def _affines(blocks: list[Block]) -> list[Affine]:
    return [one for block in blocks for one in vars(block).values() if isinstance(one, Affine)]


def _round_up_rows(rows: tf.Tensor) -> tf.Tensor:
    """Add rows of zeros, whose results nothing reads, so that few row counts occur.

    oneDNN compiles and keeps a kernel for each shape, which costs time and a server's memory.
    """
    count = tf.shape(rows)[0]
    multiple = tf.where(count > 256, 32, tf.where(count > 64, 8, 1))
    return tf.ensure_shape(tf.pad(rows, [[0, -count % multiple], [0, 0]]), [None, rows.shape[1]])
