"""The space in which themes are found: the model's, less what all vague remarks share."""

from collections.abc import Callable

import numpy as np

from absa_tf.themes.findings import Embed, unit

_EMPTY_PHRASES = (
    *("not", "does not", "is not", "cannot", "will not", "no", "never", "did not do it"),
    *("it is", "has to", "keeps", "gets", "too much", "something", "lack of"),
)


def content_only(embed: Embed) -> Callable[[np.ndarray], np.ndarray]:
    """A function that projects the direction of phrases with no content out of unit vectors.

    Without it, "does not stick" and "does not load" are close, and one theme collects them all.
    """
    empty = unit(embed(_EMPTY_PHRASES).sum(0))
    return lambda vectors: unit(vectors - np.outer(vectors @ empty, empty))
