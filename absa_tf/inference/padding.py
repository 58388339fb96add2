"""What `analyze` can hold. It pads every row to the widest, so its size is rows times width."""

MAX_PADDED_CHARACTERS = 2**22
"""The rows of a request times its longest text."""
PADDING_FACTOR = 2
"""Beyond that limit, padding may still make a request this many times its own size."""
TOO_WIDE = (
    "text is too long to be padded with this many rows; "
    "use the signature records, or send it in a request of its own"
)


def is_padded(signature: str) -> bool:
    """Whether its outputs are as wide as a text. Those of `explain` are only a passage wide."""
    return signature.startswith("analyze")


def fits_padded(rows: int, longest: int, total: int = 0) -> bool:
    return rows * longest <= max(MAX_PADDED_CHARACTERS, PADDING_FACTOR * total)
