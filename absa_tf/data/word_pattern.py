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

_SPACE = r"[ \t\r\n]"
_NAME = "[A-Za-z][A-Za-z0-9:]*"
_BLOCKS = (
    "article|blockquote|t?body|br|d[dlt]|div|h[1-6r]|html|li|[ou]l|p|pre|section|table|thead|t[dhr]"
)
_INLINE = "[abisu]|big|center|cite|code|del|em|font|ins|mark|small|span|strike|strong|su[bp]|tt"
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_ENTITY = "|".join([*name2codepoint, "apos", "#[0-9]{1,7}", "#[xX][0-9A-Fa-f]{1,6}"])
# No form reads past the next "<", which keeps a search linear.
MARKUP = "|".join(
    [
        f"{_OPEN}(?i:{_BLOCKS}|{_INLINE}){_SPACE}*{_CLOSE}",  # Not <sigh>: people write that.
        f"{_OPEN}(?: ?/{_NAME}|{_NAME}{_SPACE}*/){_SPACE}*{_CLOSE}",
        f"<{_NAME}{_SPACE}[-A-Za-z0-9: ]*=[^<>]*>",
        "<!--[^<>]*-->",
        f"&(?:amp;)*(?:{_ENTITY}) ?;",
    ]
)
"""An HTML tag or entity, which counts as space; valid in RE2 and in `regex`."""

BLOCK_TAG = rf"(?s){_OPEN} ?/?(?i:{_BLOCKS})\b.*"
"""Those matches of `MARKUP` that end a sentence."""

_MARKUP, _WORD = regex.compile(MARKUP), regex.compile(WORD)


def blank_markup(text: str) -> str:
    """`text` with a space for each character of a tag or entity."""
    return _MARKUP.sub(lambda match: " " * len(match[0]), text)


def find_words(text: str) -> Iterator[regex.Match[str]]:
    """The words of `text`, as the in-graph splitter finds them."""
    return _WORD.finditer(blank_markup(text))
