"""Importing only the part of a stored graph that is about to run.

TensorFlow keeps several copies of whatever a session holds, and most programs call only one or
two of a model's signatures.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import graph_pb2


class GraphParts:
    def __init__(self, stored: Any, graph: tf.Graph) -> None:
        self._graph = graph
        self._versions = stored.versions.SerializeToString()
        # As bytes, which are several times smaller than parsed messages.
        self._waiting = {node.name: node.SerializeToString() for node in stored.node}
        self._functions = {
            one.signature.name: one.SerializeToString() for one in stored.library.function
        }

    def add(self, names: Iterable[str]) -> None:
        """Put these tensors or operations in the graph, with all that they need."""
        part = graph_pb2.GraphDef()
        part.versions.MergeFromString(self._versions)
        # Nodes stop waiting only once they are imported, so an interrupted call can be repeated.
        wanted, inputs, waiting = list(names), set(), dict(self._waiting)
        while wanted:
            if node := waiting.pop(_node_name(wanted.pop()), None):
                added = part.node.add()
                added.MergeFromString(node)
                wanted += added.input
                inputs.update(added.input)
        if not part.node:
            return
        self._add_functions(part)
        earlier = {
            name: self._imported(name) for name in inputs if _node_name(name) not in self._waiting
        }
        with self._graph.as_default():
            tf.graph_util.import_graph_def(part, earlier, name="")
        self._waiting = waiting

    def _imported(self, name: str) -> tf.Tensor:
        operation = self._graph.get_operation_by_name(_node_name(name))
        return operation.outputs[int(name.partition(":")[2] or 0)]

    def _add_functions(self, part: Any) -> None:
        wanted, found = list(_called(part.node)), set()
        while wanted:
            if (name := wanted.pop()) not in found:
                found.add(name)
                function = part.library.function.add()
                function.MergeFromString(self._functions[name])
                wanted += _called(function.node_def)


def _node_name(name: str) -> str:
    """Of a tensor, "node:0", or a control input, "^node"."""
    return name.lstrip("^").partition(":")[0]


def _called(nodes: Iterable[Any]) -> Iterator[str]:
    for node in nodes:
        for value in node.attr.values():
            yield from filter(None, (one.name for one in (value.func, *value.list.func)))
