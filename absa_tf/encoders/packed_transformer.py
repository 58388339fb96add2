"""The fast transformer: dense layers on real pieces only, and one product for query, key and value.

It computes what BERT, RoBERTa and XLM-R do; `pretrained.py` fills it.
"""

from collections.abc import Callable
from typing import NamedTuple

import keras
import tensorflow as tf

from absa_tf.encoders import Sizes
from absa_tf.encoders.adapters import adapter_scale


class Packing(NamedTuple):
    """Indices between the packed `(pieces, ...)` form and attention's padded one."""

    to_heads: list[tf.Tensor]
    """For query, key and value: `(passages, heads, width)`."""
    from_heads: tf.Tensor
    """`(pieces, heads)`."""
    padding_bias: tf.Tensor
    """`(passages, 1, 1, width)`."""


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
        self.dim, inner = sizes["hidden_dim"], sizes["intermediate_dim"]
        self.head_dim = self.dim // sizes["num_heads"]
        self.query_key_value = Affine(self.dim, 3 * self.dim)
        self.attention_output = Affine(self.dim, self.dim)
        self.attention_norm = Normalization(sizes)
        self.expand = Affine(self.dim, inner)
        self.contract = Affine(inner, self.dim)
        self.output_norm = Normalization(sizes)
        self.dropout = keras.layers.Dropout(dropout, dtype="float32")
        self.built = True

    def call(self, rows: tf.Tensor, packing: Packing, training: bool = False) -> tf.Tensor:
        by_head = tf.reshape(self.query_key_value(rows), [-1, self.head_dim])
        # One gather both pads and transposes.
        query, key, value = (tf.gather(by_head, index) for index in packing.to_heads)
        scores = tf.matmul(query, key, transpose_b=True) * self.head_dim**-0.5
        weights = self.dropout(tf.nn.softmax(scores + packing.padding_bias), training=training)
        attended = tf.gather(tf.reshape(weights @ value, [-1, self.head_dim]), packing.from_heads)
        attended = self.attention_output(tf.reshape(attended, [-1, self.dim]))
        rows = self.attention_norm(self.dropout(attended, training=training) + rows)
        changed = self.contract(tf.nn.gelu(self.expand(rows)))
        return self.output_norm(self.dropout(changed, training=training) + rows)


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
        self._engine: Callable | None = None
        self.built = True

    def use_bfloat16(self) -> None:
        """Run the large products in bfloat16; call it before anything is traced."""
        for affine in _affines(self.blocks):
            affine.dtype_policy = "mixed_bfloat16"

    def run_layers_with(self, engine: Callable | None) -> None:
        """`engine(rows, counts)` then takes over after the embeddings, on NumPy arrays."""
        self._engine = engine

    @property
    def has_engine(self) -> bool:
        return self._engine is not None

    def freeze(self, layers: int, rank: int) -> None:
        """Fix the lowest `layers`. With a `rank`, fix all, and give the others adapters."""
        lowest: list = [self.norm, *self.blocks[:layers]] if layers else []
        for weight in self.weights if rank else [one for part in lowest for one in part.weights]:
            weight.trainable = False
        for affine in _affines(self.blocks[layers:]) if rank else ():
            affine.adapt(rank)

    def call(self, ids: tf.Tensor, counts: tf.Tensor, training: bool = False) -> tf.Tensor:
        """`(passages, width, dim)` for `ids`, `(passages, width)`; padding repeats a real state."""
        width = tf.shape(ids)[1]
        column = tf.range(width)
        is_real = column < counts[:, None]
        real = tf.cast(tf.where(is_real), tf.int32)
        packed = tf.cumsum(counts, exclusive=True)[:, None] + tf.where(is_real, column, 0)
        if self._engine:
            rows = self._embed(ids, real)
            # Without state, so that the graph may run two batches at once.
            states = tf.numpy_function(self._engine, [rows, counts], tf.float32, stateful=False)
            return tf.gather(tf.ensure_shape(states, rows.shape), packed)

        real = _round_up_rows(real)
        passage, position = tf.unstack(real, 2, axis=1)
        head = tf.range(self.heads)
        queries = packed[:, None, :] * (3 * self.heads) + head[:, None]
        packing = Packing(
            to_heads=[queries, queries + self.heads, queries + 2 * self.heads],
            from_heads=(passage[:, None] * self.heads + head) * width + position[:, None],
            padding_bias=tf.where(is_real, 0.0, -1e9)[:, None, None],
        )
        rows = self.dropout(self.norm(self._embed(ids, real)), training=training)
        for block in self.blocks:
            rows = block(rows, packing, training=training)
        return tf.gather(rows, packed)

    def _embed(self, ids: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
        # Clip positions beyond the table. Only gibberish has so many pieces in one passage.
        position = tf.minimum(real[:, 1], self.positions.shape[0] - 1)
        rows = tf.gather(self.pieces.value, tf.gather_nd(ids, real))
        return rows + tf.gather(self.positions.value, position)


def _affines(blocks: list[Block]) -> list[Affine]:
    return [one for block in blocks for one in vars(block).values() if isinstance(one, Affine)]


def _round_up_rows(indices: tf.Tensor) -> tf.Tensor:
    """Add copies of index zero, whose results nothing reads, so that few row counts occur.

    oneDNN compiles and keeps a kernel for each shape, which costs time and a server's memory.
    """
    rows = tf.shape(indices)[0]
    multiple = tf.where(rows > 256, 32, tf.where(rows > 64, 8, 1))
    return tf.pad(indices, [[0, -rows % multiple], [0, 0]])
