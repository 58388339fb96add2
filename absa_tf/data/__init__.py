"""Reading reviews, labels and word vectors from files. Nothing here needs TensorFlow."""

from absa_tf.data.datasets import DATASET_NAMES, DatasetFiles, data_files, dataset_files
from absa_tf.data.labelled import read_documents, read_examples
from absa_tf.data.labels import order_labels
from absa_tf.data.options import ReadOptions
from absa_tf.data.splits import split_dev
from absa_tf.data.tables import open_table
from absa_tf.data.terms import find_term
from absa_tf.data.vectors import WordVectors, load_vectors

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
