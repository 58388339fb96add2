"""What a word is. The in-graph splitter and the data readers both use this one pattern."""

# Scripts written without spaces count one character as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

BLANK = r"\p{Z}\p{Cc}\p{Cf}"
"""The characters between words, as the inside of a character class."""

JOINERS = "\u00ad\u200c\u200d"
"""Invisible characters that a word may hold: the soft hyphen and the zero-width (non-)joiner."""

_LETTER = rf"[^\P{{L}}{UNSPACED}]|[\p{{N}}\p{{M}}]"
WORD = rf"(?:{_LETTER})(?:[{JOINERS}]?(?:{_LETTER}))*|[^{BLANK}]\p{{M}}*"
"""A run of letters and digits, or any other visible character; valid in RE2 and in `regex`."""
