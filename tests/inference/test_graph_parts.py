import pytest
import tensorflow as tf

from absa_tf.inference.graph_parts import GraphParts


def stored_graph():
    @tf.function
    def doubled(value):
        return 2 * value

    @tf.function
    def counted(value):
        return tf.while_loop(lambda at: at < 20, lambda at: [doubled(at)], [value])[0]

    @tf.function
    def negated(value):
        return -value

    with tf.Graph().as_default() as graph:
        _, shared = tf.unstack(tf.constant([1, 3]), name="shared")
        first = tf.identity(counted(shared), "first")
        with tf.control_dependencies([first]):
            tf.identity(negated(shared), "second")
    return graph.as_graph_def()


def test_a_part_brings_what_it_calls_and_a_later_one_joins_it():
    graph = tf.Graph()
    parts = GraphParts(stored_graph(), graph)
    with tf.compat.v1.Session(graph=graph) as session:
        parts.add(["first:0"])
        assert session.run("first:0") == 24
        assert "doubled" in str(graph.as_graph_def()) and "negated" not in str(graph.as_graph_def())
        parts.add(["second:0", "first:0"])
        assert session.run("second:0") == -3


def test_an_interrupted_part_can_be_added_again(monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    graph = tf.Graph()
    parts = GraphParts(stored_graph(), graph)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tf.graph_util, "import_graph_def", interrupted)
        parts.add(["first:0"])
    parts.add(["first:0"])
    with tf.compat.v1.Session(graph=graph) as session:
        assert session.run("first:0") == 24
