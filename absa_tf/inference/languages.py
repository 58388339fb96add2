"""Turning away a text in a language that the model never learned, which it would misread."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from absa_tf.data.words.pattern import HANDLE, LINK, blank_markup

_CHARACTERS_READ = 400
_NO_LANGUAGE = re.compile(f"{LINK}|{HANDLE}")
_WORD = re.compile(r"[^\W\d_]+")
_NON_LATIN_WORD = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]{2}")
_MIN_LATIN_WORDS = 4  # Fewer may be a name, a dish or slang.
# A text is refused if the chances of the model's languages add up to less than this. The second,
# looser limit applies when one other language is more likely than not.
_UNLIKELY, _UNLIKELY_BESIDE_A_FAVOURITE = 1e-5, 1e-3


def language_errors(texts: Sequence[str], languages: Sequence[str]) -> list[str | None]:
    """For each text, an error if it is clearly in none of `languages`. An empty list allows all."""
    found = (foreign_language(text, languages) if languages else None for text in texts)
    return [
        code
        and f"the text seems to be in the language {code!r}, which this model does not read; "
        "use the model reviews-multilingual"
        for code in found
    ]


def foreign_language(text: str, languages: Sequence[str]) -> str | None:
    """The ISO 639 code of the text's language, if that is clearly none of `languages`."""
    sample = _NO_LANGUAGE.sub(" ", blank_markup(text[: 10 * _CHARACTERS_READ]))
    words = _WORD.findall(sample)
    if len(words) < _MIN_LATIN_WORDS and not _NON_LATIN_WORD.search(sample):
        return None
    sample = " ".join(words)[
        :_CHARACTERS_READ
    ].lower()  # Emoji, numbers and shouting only mislead it.
    # A dish or a name in another script, inside an English sentence, must not decide.
    if "en" in languages and _is_plainly_english(words):
        return None
    likeliest, chance = _identifier().classify(sample)
    if likeliest in languages:
        return None
    known = sum(each for code, each in _identifier().rank(sample) if code in languages)
    return (
        likeliest if known < (_UNLIKELY_BESIDE_A_FAVOURITE if chance > 0.5 else _UNLIKELY) else None
    )


def _is_plainly_english(words: list[str]) -> bool:
    plain = [word for word in words if word.isascii()]
    if not 1 < len(plain) < len(words):
        return False
    return _identifier().classify(" ".join(plain)[:_CHARACTERS_READ].lower())[0] == "en"


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
