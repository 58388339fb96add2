"""IACapsNet's training objective."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.masking import Tensor


@keras.saving.register_keras_serializable(package="absa_tf")
class SpreadLoss(keras.losses.Loss):
    """`Σ_{k≠t} max(0, m - (a_t - a_k))²` for the true class `t` (Du et al. 2019, eq. 15).

    `y_true` holds class indices, `(batch,)` or `(batch, 1)`; `y_pred` the capsules' activations,
    `(batch, classes)`.

    Args:
        margin: `m`, the lead that the true class should have over each other class.

    >>> round(float(SpreadLoss()(keras.ops.array([0]), keras.ops.array([[0.9, 0.5]]))), 2)
    0.25
    """

    def __init__(self, margin: float = 0.9, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.margin = margin

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        if len(y_true.shape) == len(y_pred.shape):
            if y_true.shape[-1] != 1:
                raise ValueError("SpreadLoss takes class indices, not one-hot rows: use argmax.")
            y_true = ops.squeeze(y_true, -1)
        is_true = ops.one_hot(ops.cast(y_true, "int32"), y_pred.shape[-1], dtype=y_pred.dtype)
        lead = ops.sum(is_true * y_pred, axis=-1, keepdims=True) - y_pred
        return ops.sum((1.0 - is_true) * ops.square(ops.relu(self.margin - lead)), axis=-1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"margin": self.margin}
