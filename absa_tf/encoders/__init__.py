"""What turns ids into vectors: the BiLSTM, the transformer, and the pretrained families."""

from typing import Any, TypeAlias

import numpy as np

LAYERS_FUNCTION = "transformer_layers"
"""The name, in a SavedModel, of the function that int8 replaces."""
LAYERS_WEIGHTS = "layer_weights"
"""The name, in its checkpoint, of the list of weights that only that function reads."""

Sizes: TypeAlias = dict[str, Any]
"""What a model takes from its data or its pretrained encoder, as plain JSON values."""
Weights: TypeAlias = dict[str, np.ndarray]
"""By attribute path in a layer, such as `blocks.0.expand.kernel`."""
