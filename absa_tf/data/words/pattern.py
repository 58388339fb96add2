"""What a word is. The in-graph splitter and the data readers both use these patterns."""

from collections.abc import Iterator
from html.entities import name2codepoint

import regex

# Scripts written without spaces count one character as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

BLANK = r"\p{Z}\p{Cc}\p{Cf}"
"""The characters between words, as the inside of a character class."""

JOINERS = "\u00ad\u200c\u200d"
"""Invisible characters that a word may hold: the soft hyphen and the zero-width (non-)joiner."""

_LETTER = rf"[^\P{{L}}{UNSPACED}]|[\p{{N}}\p{{M}}]"
WORD = rf"(?:{_LETTER})(?:[{JOINERS}]?(?:{_LETTER}))*|[^{BLANK}]\p{{M}}*"
"""A run of letters and digits, or any other visible character; valid in RE2 and in `regex`."""

FILLER = "\x1a"
"""Pads a decoded entity to its former length, so that offsets stay those of the user's text."""
APOSTROPHES = "'‘’`´"
EMOJI_RANGES = ((0x2600, 0x27BF), (0x2B50, 0x2B55), (0x1F300, 0x1FAFF))
EMOJI = "[" + "".join(f"{chr(low)}-{chr(high)}" for low, high in EMOJI_RANGES) + "]"
LINK = (
    r"(?:(?i:https?://|www\.)|[A-Za-z0-9]+\.(?:com|org|net|co|io|ly)(?:\.[a-z]{2})?/)"
    f"[!#-;=?-~{FILLER}]*[A-Za-z0-9/=_#-]"
)
HANDLE = "@(?:[A-Za-z_]|[0-9]{5})[A-Za-z0-9_]*"  # Not "@5pm".

_APOSTROPHE = f"[{APOSTROPHES}]{FILLER}*"
# The optional spaces are for tokenized data, which has "do n't" or "don ' t".
_CONTRACTION = "|".join(
    [
        f"[A-Za-z]+ ?[nN] ?{_APOSTROPHE} ?[tT]",
        f"[A-Za-z]+ ?{_APOSTROPHE}(?i:re|ve|ll)",
        f"(?:[A-Za-z]+|[Ii] ){_APOSTROPHE}[mMdD]",
        f"(?:(?i:it|that|there|here|he|she|what|who|let) ?)?{_APOSTROPHE}[sS]",
    ]
)
_SKIN_TONES = "\U0001f3fb-\U0001f3ff"
_EMOJI_PART = rf"{EMOJI}[{_SKIN_TONES}\p{{M}}{FILLER}]*"
INFORMAL_WORD = "|".join(
    [
        LINK,
        HANDLE,
        rf"(?:{_CONTRACTION})\b",
        "``|''",
        rf"(?:{_LETTER})(?:[{JOINERS}{FILLER}]*(?:{_LETTER}))*{FILLER}*",
        f"{_EMOJI_PART}(?:\u200d{_EMOJI_PART})*",
        rf"[^{BLANK}][\p{{M}}{FILLER}]*",
    ]
)
"""What a word is for a model with `model.informal`; valid in RE2 and in `regex`."""

_SPACE = r"[ \t\r\n]"
_NAME = "[A-Za-z][A-Za-z0-9:]*"
_BLOCKS = (
    "article|blockquote|t?body|br|d[dlt]|div|h[1-6r]|html|li|[ou]l|p|pre|section|table|thead|t[dhr]"
)
_INLINE = "[abisu]|big|center|cite|code|del|em|font|ins|mark|small|span|strike|strong|su[bp]|tt"
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_ENTITY = "|".join([*name2codepoint, "apos", "#[0-9]{1,7}", "#[xX][0-9A-Fa-f]{1,6}"])
# No form reads past the next "<", which keeps a search linear.
TAG = "|".join(
    [
        f"{_OPEN}(?i:{_BLOCKS}|{_INLINE}){_SPACE}*{_CLOSE}",  # Known names, so <sigh> stays text.
        f"{_OPEN}(?: ?/{_NAME}|{_NAME}{_SPACE}*/){_SPACE}*{_CLOSE}",
        f"<{_NAME}{_SPACE}[-A-Za-z0-9: ]*=[^<>]*>",
        "<!--[^<>]*-->",
    ]
)
ENTITY = f"&(?:amp;)*(?:{_ENTITY}) ?;"
MARKUP = f"{TAG}|{ENTITY}"
"""An HTML tag or entity, which counts as space; valid in RE2 and in `regex`."""

BLOCK_TAG = rf"(?s){_OPEN} ?/?(?i:{_BLOCKS})\b.*"
"""Those matches of `MARKUP` that end a sentence."""

_MARKUP, _WORD = regex.compile(MARKUP), regex.compile(WORD)
_INFORMAL_WORD = regex.compile(INFORMAL_WORD.replace(r"\b", "(?![0-9A-Za-z_])"))  # As RE2 means it.


def blank_markup(text: str) -> str:
    """`text` with a space for each character of a tag or entity."""
    return _MARKUP.sub(lambda match: " " * len(match[0]), text)


def find_words(text: str, informal: bool = False) -> Iterator[regex.Match[str]]:
    """The words of `text`, as the in-graph splitter finds them. Entities always count as space."""
    return (_INFORMAL_WORD if informal else _WORD).finditer(blank_markup(text))
