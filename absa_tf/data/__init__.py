"""Reading reviews, labels and word vectors from files. Nothing here needs TensorFlow.

A file is parsed by `formats/`, its rows are checked by `rows/`, and `input_file` streams them to
prediction. For training, `labelled/` makes examples of those rows, and `corpora/` gathers a run's
training, dev and test data.
"""

from absa_tf.data.corpora.datasets import DATASET_NAMES, DatasetFiles, data_files, dataset_files
from absa_tf.data.corpora.splits import split_dev
from absa_tf.data.input_file import open_table
from absa_tf.data.labelled.labels import order_labels
from absa_tf.data.labelled.reading import read_documents, read_examples
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.vectors.loading import WordVectors, load_vectors
from absa_tf.data.words.terms import find_term

__all__ = [
    "DATASET_NAMES",
    "DatasetFiles",
    "ReadOptions",
    "WordVectors",
    "data_files",
    "dataset_files",
    "find_term",
    "load_vectors",
    "open_table",
    "order_labels",
    "read_documents",
    "read_examples",
    "split_dev",
]
