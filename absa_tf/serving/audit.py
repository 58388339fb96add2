"""Finds what a stock TF Serving binary could not run."""

from pathlib import Path

import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

from absa_tf.runs.stored import GRAPH_FILE

# Those of tensorflow-text's ops that TF Serving 2.20 links and that split or normalise text.
# CaseFoldUTF8 and the NormalizeUTF8 ops are linked too, but not the ICU data that they read.
LINKED_TEXT_OPS = frozenset(
    {
        "FastBertNormalize",
        "FastWordpieceTokenizeWithOffsets",
        "RegexSplitWithOffsets",
        "SentencepieceOp",
        "SentencepieceTokenizeOp",
        "SentencepieceTokenizeWithOffsetsOp",
        "TFText>ByteSplitWithOffsets",
        "TFText>FastSentencepieceTokenize",
        "UnicodeScriptTokenizeWithOffsets",
        "WhitespaceTokenizeWithOffsets",
        "WordpieceTokenizeWithOffsets",
    }
)


def unservable_parts(version: Path) -> set[str]:
    """The ops that need Python or anything unlinked, and "XLA" if anything must be compiled."""
    saved = saved_model_pb2.SavedModel.FromString((version / GRAPH_FILE).read_bytes())
    graph = saved.meta_graphs[0].graph_def
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    ops = {node.op for node in nodes} - {function.signature.name for function in functions}
    found = {op for op in ops - LINKED_TEXT_OPS if not _is_core(op)}
    if any(
        "_XlaMustCompile" in part.attr and part.attr["_XlaMustCompile"].b
        for part in (*nodes, *functions)
    ):
        found.add("XLA")
    return found


def _is_core(op: str) -> bool:
    return hasattr(tf.raw_ops, op) and "PyFunc" not in op and not op.startswith("Xla")
