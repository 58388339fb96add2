"""Text to model inputs, in TensorFlow ops alone, so that it is exported with the model."""

from absa_tf.text.featurizer import Features, Featurizer
from absa_tf.text.passages import MAX_PASSAGE_WORDS, Windows
from absa_tf.text.pieces import PieceTokenizer
from absa_tf.text.spans import Spans
from absa_tf.text.vocabulary import Vocabulary, vocabulary_words
from absa_tf.text.words import Words, split_words

__all__ = [
    "MAX_PASSAGE_WORDS",
    "Features",
    "Featurizer",
    "PieceTokenizer",
    "Spans",
    "Vocabulary",
    "Windows",
    "Words",
    "split_words",
    "vocabulary_words",
]
