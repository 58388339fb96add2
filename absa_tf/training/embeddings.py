"""The vocabulary and first word vectors of a BiLSTM model."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from absa_tf.config import Config
from absa_tf.data import load_vectors
from absa_tf.errors import InputError
from absa_tf.models.configured import Sizes
from absa_tf.text import Vocabulary, vocabulary_words

logger = logging.getLogger(__name__)


class Embeddings(NamedTuple):
    vocabulary: Vocabulary
    table: np.ndarray
    is_fixed: bool

    @property
    def sizes(self) -> Sizes:
        rows, dim = self.table.shape
        return {"vocabulary_size": rows, "embedding_dim": dim, "fixed_embeddings": self.is_fixed}


def make_embeddings(
    texts: Sequence[str], config: Config, earlier: Embeddings | None = None
) -> Embeddings:
    """For the words of the training `texts`, the vectors' commonest, and those of `earlier`."""
    words = vocabulary_words(texts)
    rows: dict[str, np.ndarray] = {}
    dim = earlier.table.shape[1] if earlier else config.model.bilstm.embedding_dim
    if config.data.vectors:
        vectors = load_vectors(config.data.vectors, words, config.data.common_words)
        if earlier and vectors.matrix.shape[1] != dim:
            raise InputError(
                f"--init needs the {dim}-dimensional vectors that its run was made with"
            )
        rows, dim = dict(zip(vectors.words, vectors.matrix, strict=True)), vectors.matrix.shape[1]
        logger.info("%d of %d training words have a vector", len(rows.keys() & words), len(words))
    elif not earlier:
        logger.info("No --vectors: embeddings are learned, and accuracy will be lower.")
    if earlier:
        rows |= zip(earlier.vocabulary.words, earlier.table[1:], strict=True)

    vocabulary = Vocabulary(list(dict.fromkeys([*words, *rows])))
    generator = np.random.default_rng(config.data.split_seed)
    table = generator.random((len(vocabulary), dim), np.float32) * 0.2 - 0.1
    table[0] = earlier.table[0] if earlier else 0.0
    for index, word in enumerate(vocabulary.words, 1):
        if word in rows:
            table[index] = rows[word]
    return Embeddings(vocabulary, table, earlier.is_fixed if earlier else bool(config.data.vectors))
