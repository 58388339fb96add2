"""Cutting a request into parts that each make one short model call, and joining the answers."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from absa_tf.inference.answers import Arrays
from absa_tf.inference.padding import fits_padded

# Larger calls are no faster a row, and other callers wait for them.
MAX_CALL_BYTES = 32_768
MAX_CALL_ROWS = 256
_PADDING = {"O": b"", "i": -1}  # By NumPy's kind, as in the graph. The others pad with zeros.


class Size(NamedTuple):
    rows: int = 0
    bytes: int = 0
    longest: int = 0
    topic_bytes: int = 0
    """They take memory, but almost none of the model's time."""

    def plus(self, other: Self) -> "Size":
        longest = max(self.longest, other.longest)
        topic_bytes = self.topic_bytes + other.topic_bytes
        return Size(self.rows + other.rows, self.bytes + other.bytes, longest, topic_bytes)

    @property
    def memory(self) -> int:
        return self.bytes + self.topic_bytes

    @property
    def fits_one_call(self) -> bool:
        is_small = self.rows <= MAX_CALL_ROWS and self.bytes <= MAX_CALL_BYTES
        return is_small and fits_padded(self.rows, self.longest)


class Part(NamedTuple):
    inputs: Arrays
    size: Size


def split(inputs: Arrays) -> list[Part]:
    """At least one part. A text is never cut, so a long one makes a part of its own."""
    strings = [
        array for name, array in inputs.items() if array.dtype == object and name != "topics"
    ]
    repeats = _repeats(inputs)
    starts, sizes = [0], [Size()]
    for row, is_repeat in enumerate(repeats):
        length = sum(len(array[row]) for array in strings)
        own = Size(1, length, length, len(inputs["topics"][row]) if "topics" in inputs else 0)
        stays = is_repeat and sizes[-1].rows < MAX_CALL_ROWS
        if row and not stays and not sizes[-1].plus(own).fits_one_call:
            starts.append(row)
            sizes.append(Size())
        sizes[-1] = sizes[-1].plus(own)
    return [
        Part({name: array[start : start + size.rows] for name, array in inputs.items()}, size)
        for start, size in zip(starts, sizes, strict=True)
    ]


def _repeats(inputs: Arrays) -> list[bool]:
    """The rows that ask about another aspect of the text before, which one call reads once."""
    repeats = np.zeros(len(next(iter(inputs.values()))), bool)
    if inputs.keys() & {"aspect", "start"}:
        repeats[1:] = True
        for name in inputs.keys() & {"text", "question"}:
            repeats[1:] &= inputs[name][1:] == inputs[name][:-1]
    return repeats.tolist()


def join(answers: Sequence[Arrays]) -> Arrays:
    return {name: _stacked([answer[name] for answer in answers]) for name in answers[0]}


def _stacked(arrays: list[np.ndarray]) -> np.ndarray:
    widths = np.max([array.shape for array in arrays], axis=0)[1:]
    dtype, at = arrays[0].dtype, 0
    joined = np.full((sum(map(len, arrays)), *widths), _PADDING.get(dtype.kind, 0), dtype)
    for array in arrays:
        joined[at : at + len(array), *map(slice, array.shape[1:])] = array
        at += len(array)
    return joined
