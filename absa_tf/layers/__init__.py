"""The papers' layers, in plain `keras.ops`, for use in any Keras 3 model.

Masks are explicit: pass `mask`, true at real words, shaped `(batch, words)`. What stands at a
masked position changes nothing, and a row with no real word gives finite values and gradients.
"""

from absa_tf.layers.attention_fusion import AttentionFusion
from absa_tf.layers.attention_guidance import AttentionGuidance
from absa_tf.layers.bilinear_attention import BilinearAttention
from absa_tf.layers.cosine_routing import CosineRouting
from absa_tf.layers.em_routing import EMRouting
from absa_tf.layers.interactive_attention import InteractiveAttention
from absa_tf.layers.position_embedding import AspectPositionEmbedding, aspect_distance
from absa_tf.layers.primary_capsules import PrimaryCapsules
from absa_tf.layers.routing import Routed
from absa_tf.layers.spread_loss import SpreadLoss

__all__ = [
    "AspectPositionEmbedding",
    "AttentionFusion",
    "AttentionGuidance",
    "BilinearAttention",
    "CosineRouting",
    "EMRouting",
    "InteractiveAttention",
    "PrimaryCapsules",
    "Routed",
    "SpreadLoss",
    "aspect_distance",
]
