"""From words to the tensors that a model takes."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.informal import heading_as_words, spelled, split_informal
from absa_tf.text.passages import (
    Windows,
    fitted_windows,
    joined_windows,
    line_starts,
    sentence_starts,
    sentence_windows,
    text_starts,
)
from absa_tf.text.pieces import PieceTokenizer
from absa_tf.text.spacing import respaced, split_respaced
from absa_tf.text.vocabulary import UNKNOWN_ID, Vocabulary
from absa_tf.text.words import Words, split_words, without_markup

Features: TypeAlias = dict[str, tf.Tensor]

_USUAL_POSITIONS = 512
"""The most tokens in a passage, for a BiLSTM or when the tokenizer states no `positions`."""


@dataclass
class Featurizer:
    """Turns texts into ids, with a vocabulary for a BiLSTM or a tokenizer for a transformer."""

    vocabulary: Vocabulary | None = None
    tokenizer: PieceTokenizer | None = None
    teacher_vocabulary: Vocabulary | None = None
    """The vocabulary of ATN's document model. It has nothing to do with distillation."""
    respace: bool = False
    """Whether spacing and the style of quotes are normalized before the text is read."""
    informal: bool = False
    """Whether it also reads line breaks, emoji, links and entities, as `text/informal.py` does."""

    def get_config(self) -> dict[str, Any]:
        """The options that a run must store."""
        return {name: True for name in ("respace", "informal") if getattr(self, name)}

    def split(self, texts: tf.Tensor) -> Words:
        """The words of valid UTF-8 `texts`, `(texts,)`."""
        if self.informal:
            return split_informal(texts)
        return split_respaced(texts) if self.respace else split_words(texts)

    def windows(
        self, texts: tf.Tensor, words: Words, split_sentences: bool, join_sentences: bool = False
    ) -> Windows:
        """The passage that each word is read in: its sentence, joined ones, or its whole text."""
        if not (split_sentences or join_sentences):
            return self._whole_windows(texts, words)
        starts = sentence_starts(*self._as_read(texts, words))
        if self.respace or self.informal:
            starts |= line_starts(without_markup(texts), words)
        if join_sentences:
            return joined_windows(words, starts)
        return sentence_windows(starts)

    def look_up(
        self, texts: tf.Tensor, words: Words, questions: tf.Tensor | None = None
    ) -> Features:
        """Flat ids for the whole batch, which `passages` then cuts.

        `questions` has what each text answers, or an empty string.
        """
        flat_ids = {name: each.ids(words) for name, each in self._vocabularies().items()}
        if self.tokenizer:
            flat_ids |= self.tokenizer.word_pieces(*self._as_read(texts, words))._asdict()
        if self.tokenizer and questions is not None:
            flat_ids |= self._question_pieces(self.tokenizer, questions, words.row)
        return flat_ids

    def sizes(self, flat_ids: Features, begin: tf.Tensor, end: tf.Tensor) -> tf.Tensor:
        """How many tokens the encoder reads for each range of words."""
        if not self.tokenizer:
            return end - begin
        size = flat.take(flat_ids["stop"], end - 1) - flat.take(flat_ids["first"], begin) + 2
        return size + (
            flat.take(flat_ids["question_size"], begin) if "question_size" in flat_ids else 0
        )

    def passages(self, flat_ids: Features, begin: tf.Tensor, end: tf.Tensor) -> Features:
        """Padded inputs for non-empty ranges of words.

        Always `word_count` `(passages,)`. With vocabularies, `word_ids` and `teacher_ids`
        `(passages, words)`. With a tokenizer, `piece_ids` `(passages, pieces)`, `piece_count`,
        and each word's range of pieces, `first_piece` and `stop_piece` `(passages, words)`.
        """
        features = {"word_count": end - begin}
        for name in self._vocabularies():
            features[name] = flat.padded(flat_ids[name], begin, end, UNKNOWN_ID)
        if self.tokenizer:
            first, stop = flat.take(flat_ids["first"], begin), flat.take(flat_ids["stop"], end - 1)
            # The end marker is the padding, so only the longest row needs an extra column for it.
            inner = flat.padded(flat_ids["ids"], first, stop, self.tokenizer.end_id)
            closed = tf.pad(inner, [[0, 0], [0, 1]], constant_values=self.tokenizer.end_id)
            count = self.sizes(flat_ids, begin, end)
            if "question_size" in flat_ids:
                closed = _after_questions(closed, flat_ids, begin, tf.reduce_max(count))
            # Turns an index into the batch's flat pieces into a column of `piece_ids`.
            shift = (count - 1 - stop)[:, None]
            features |= {
                "piece_ids": tf.pad(closed, [[0, 0], [1, 0]], "CONSTANT", self.tokenizer.start_id),
                "piece_count": count,
                "first_piece": flat.padded(flat_ids["first"], begin, end, 0) + shift,
                "stop_piece": flat.padded(flat_ids["stop"], begin, end, 0) + shift,
            }
        return features

    def whole_texts(self, texts: tf.Tensor, questions: tf.Tensor | None = None) -> Features:
        """Inputs for texts that are one passage each."""
        words = self.split(texts)
        flat_ids = self.look_up(texts, words, questions)
        return self.passages(flat_ids, words.row_words[:-1], words.row_words[1:])

    def resources(self) -> list[Any]:
        tables = [vocabulary.table for vocabulary in self._vocabularies().values()]
        return tables + (self.tokenizer.resources if self.tokenizer else [])

    def _whole_windows(self, texts: tf.Tensor, words: Words) -> Windows:
        sizes, limit = tf.ones_like(words.row), _USUAL_POSITIONS
        if self.tokenizer:
            stop = self.tokenizer.word_pieces(*self._as_read(texts, words)).stop
            sizes = tf.maximum(stop - flat.previous(stop, 0), sizes)
            limit = self.tokenizer.spec.get("positions", limit) - 2  # Start and end markers.
        return fitted_windows(text_starts(words), sizes, limit)

    def _as_read(self, texts: tf.Tensor, words: Words) -> tuple[tf.Tensor, Words]:
        """The texts as the encoder is shown them, and `words` with byte offsets into those."""
        if self.informal:
            return respaced(spelled(texts, words))
        return respaced(words) if self.respace else (without_markup(texts), words)

    def _question_pieces(
        self, tokenizer: PieceTokenizer, questions: tf.Tensor, row: tf.Tensor
    ) -> Features:
        """For each word of the texts, the range of `question_ids` to read before its passage."""
        distinct, which = tf.unique(questions)
        distinct = heading_as_words(distinct)
        words = self.split(distinct)
        pieces = tokenizer.word_pieces(*self._as_read(distinct, words))
        splits = flat.take(tf.pad(pieces.stop, [[1, 0]]), words.row_words)
        which = flat.take(which, row)
        first, size = flat.take(splits, which), flat.take(splits[1:] - splits[:-1], which)
        # A question takes one more piece: the end marker that separates it from the answer.
        size = tf.where(size > 0, size + 1, 0)
        return {"question_ids": pieces.ids, "question_first": first, "question_size": size}

    def _vocabularies(self) -> dict[str, Vocabulary]:
        named = {"word_ids": self.vocabulary, "teacher_ids": self.teacher_vocabulary}
        return {name: vocabulary for name, vocabulary in named.items() if vocabulary}


def _after_questions(
    ids: tf.Tensor, flat_ids: Features, begin: tf.Tensor, longest: tf.Tensor
) -> tf.Tensor:
    """Each row as its question, an end marker and then its answer from `ids`.

    The last column of `ids` is always the end marker, so it serves as separator and as padding.
    """
    first, size = (flat.take(flat_ids[f"question_{part}"], begin) for part in ("first", "size"))
    column, last = tf.range(tf.maximum(longest, 1) - 1), tf.shape(ids)[1] - 1
    moved = column - size[:, None]
    answer = tf.gather(ids, tf.where(moved < 0, last, tf.minimum(moved, last)), batch_dims=1)
    in_question = moved < -1
    asked = flat.take(
        tf.pad(flat_ids["question_ids"], [[1, 0]]),
        tf.where(in_question, first[:, None] + column + 1, 0),
    )
    return tf.where(in_question, asked, answer)
