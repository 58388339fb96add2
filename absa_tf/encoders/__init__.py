"""What turns ids into vectors: the BiLSTM, the transformer, and the pretrained families."""

from typing import Any, TypeAlias

Sizes: TypeAlias = dict[str, Any]
"""What a model takes from its data or its pretrained encoder, as plain JSON values."""
