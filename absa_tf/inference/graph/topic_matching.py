"""Filing spans under the topics that a request brings, inside the graph.

Each row of the input `topics` has a line for each topic: its name, a tab, and its vector as
little-endian float32 in URL-safe base64. In process, one row stands for the whole batch.
"""

import math
import re
from typing import NamedTuple, Self

import tensorflow as tf

from absa_tf.data.topics import MAX_TOPICS, TOPIC_SHARPNESS
from absa_tf.tasks.task import TensorDict
from absa_tf.tasks.topics import TOPIC_VECTOR
from absa_tf.text import flat

_NAME = r"[^\t\n]+\t"
_REFUSAL = f"topics must be at most {MAX_TOPICS} lines of a name, a tab and a vector in base64"


class TopicLists(NamedTuple):
    """The topics of all the callers in a batch, one list after another."""

    names: tf.Tensor
    vectors: tf.Tensor
    list_of_topic: tf.Tensor
    list_of_row: tf.Tensor
    is_valid: tf.Tensor
    """For each row. A faulty list is emptied, since an op that fails would fail every caller."""

    @classmethod
    def parse(cls, topics: tf.Tensor, rows: tf.Tensor, dim: int) -> Self:
        lists, which = tf.unique(topics)
        lines = flat.find_all(lists, r"[^\n]+", skip=r"\n")
        encoded = tf.strings.regex_replace(lines.text, f"^{_NAME}", "")
        padding = "=" * (-4 * dim % 3)
        is_faulty = ~tf.strings.regex_full_match(lines.text, rf"{_NAME}[\w-]+{re.escape(padding)}")
        is_faulty |= tf.not_equal(tf.strings.length(encoded), 4 * math.ceil(4 * dim / 3))
        # Count each list's lines. A faulty line counts as too many by itself.
        costs = tf.where(is_faulty, MAX_TOPICS + 1, 1)
        is_valid = tf.math.unsorted_segment_sum(costs, lines.row, tf.size(lists)) <= MAX_TOPICS
        is_valid &= tf.equal(tf.strings.unicode_transcode(lists, "UTF-8", "UTF-8"), lists)

        kept = flat.where(flat.take(is_valid, lines.row))
        joined = tf.strings.reduce_join(tf.io.decode_base64(flat.take(encoded, kept)), axis=0)
        of_row = flat.take(which, tf.minimum(tf.range(rows), tf.size(which) - 1))
        return cls(
            tf.strings.regex_replace(flat.take(lines.text, kept), r"\t.*", ""),
            tf.reshape(tf.io.decode_raw(joined, tf.float32), [-1, dim]),
            flat.take(lines.row, kept),
            of_row,
            flat.take(is_valid, of_row),
        )

    def checked(self, status: tf.Tensor) -> tf.Tensor:
        return tf.where(self.is_valid, status, _REFUSAL)

    def match(
        self, vectors: tf.Tensor, row: tf.Tensor, floor: float
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Each vector's topic and its chance. No topic, "", wins if all cosines are too low."""
        # A spare row and column keep the product from being empty. The column stands for no topic.
        own, theirs = (tf.pad(one, [[0, 1], [0, 0]]) for one in (vectors, self.vectors))
        cosines = tf.matmul(own, theirs, transpose_b=True)[:-1, :-1]
        is_listed = tf.equal(flat.take(self.list_of_row, row)[:, None], self.list_of_topic)
        is_listed &= tf.reduce_any(tf.not_equal(vectors, 0), 1, True)  # A refused row has zeros.
        cosines = tf.where(is_listed & tf.math.is_finite(cosines), cosines, -math.inf)
        cosines = tf.pad(cosines, [[0, 0], [0, 1]], constant_values=floor)
        chances = tf.nn.softmax(TOPIC_SHARPNESS * cosines)
        names = tf.concat([self.names, [""]], 0)
        return flat.take(names, tf.argmax(chances, 1)), tf.reduce_max(chances, 1)


def file_columns(
    columns: TensorDict, row: tf.Tensor, lists: TopicLists | None, floor: float, confidence: bool
) -> TensorDict:
    """`columns` with their topic vectors replaced by topics or, if there are no lists, dropped."""
    columns = dict(columns)
    if (vectors := columns.pop(TOPIC_VECTOR, None)) is not None and lists:
        columns["topic"], chance = lists.match(vectors, row, floor)
        columns |= {"topic_confidence": chance} if confidence else {}
    return columns
