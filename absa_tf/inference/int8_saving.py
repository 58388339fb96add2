"""Putting an int8 copy of a transformer's layers beside its SavedModel."""

import json
import logging
from pathlib import Path

import numpy as np
import tensorflow as tf

from absa_tf.data import dataset_files
from absa_tf.encoders.int8_conversion import convert
from absa_tf.encoders.packed_transformer import PackedTransformer
from absa_tf.inference.int8 import INT8_FILE, Int8Encoder, write_int8
from absa_tf.text import Featurizer

logger = logging.getLogger(__name__)

_CALIBRATION_STRIDE, _CHECK_STRIDE = 30, 130  # Through the bundled sample's 1,400 rows.
_MAX_INT8_ERROR = 0.15  # As a share of the states' spread. The ready-made models have about 0.05.


def save_int8(folder: Path, transformer: PackedTransformer, featurizer: Featurizer) -> None:
    """Unless rounding changes this encoder too much. Then it always runs in float32."""

    def pieces(lines: list[bytes]) -> tuple[tf.Tensor, tf.Tensor]:
        features = featurizer.whole_texts(tf.constant([json.loads(one)["text"] for one in lines]))
        return features["piece_ids"], features["piece_count"]

    sample = Path(str(dataset_files("sample").train)).read_bytes().splitlines()
    write_int8(folder, convert(transformer, *pieces(sample[::_CALIBRATION_STRIDE])))
    ids, counts = pieces(sample[_CHECK_STRIDE // 2 :: _CHECK_STRIDE])
    exact = tf.boolean_mask(transformer(ids, counts), tf.sequence_mask(counts)).numpy()
    rounded = Int8Encoder(folder, 1)(transformer.embedded(ids, counts).numpy(), counts.numpy())
    if not np.mean((rounded - exact) ** 2) <= _MAX_INT8_ERROR**2 * exact.var(0).mean():
        logger.warning("8-bit weights would change this model's answers, so it uses float32.")
        (folder / INT8_FILE).unlink()
