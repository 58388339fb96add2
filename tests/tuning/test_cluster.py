"""A chief and its workers in one process, over loopback, with no training."""

import contextlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from keras_tuner.src import protos

from absa_tf.config import load_config
from absa_tf.tuning import cluster
from absa_tf.tuning.oracles import OBJECTIVE, make_oracle, trial_settings
from absa_tf.tuning.plan import ALGORITHMS, Plan
from absa_tf.tuning.space import load_space

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:keras_tuner")


@pytest.fixture
def plan(request, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("KERASTUNER_ORACLE_PORT", str(free.getsockname()[1]))
    monkeypatch.setenv("KERASTUNER_ORACLE_IP", "127.0.0.1")
    monkeypatch.setenv("KERASTUNER_TUNER_ID", "any")
    monkeypatch.setenv("no_grpc_proxy", "127.0.0.1")
    monkeypatch.setattr(cluster, "HEARTBEAT_SECONDS", 0.05)
    (tmp_path / "space.yaml").write_text("train.clip_norm: {min: 1, max: 5}")
    config = load_config("iacapsnet", {"train.clip_norm": None})
    space = load_space(tmp_path / "space.yaml", config)
    return Plan(config, space, tmp_path / "search", getattr(request, "param", "random"), 5, 1)


@contextlib.contextmanager
def chief(plan):
    """One that is killed at the end of the block. Yields an event, set once any worker reports."""
    oracle, heard = make_oracle(plan), threading.Event()
    oracle.reload()
    get_space = oracle.get_space
    oracle.get_space = lambda: heard.set() or get_space()
    server = grpc.server(ThreadPoolExecutor(1))
    protos.get_service_grpc().add_OracleServicer_to_server(cluster._Chief(oracle), server)
    server.add_insecure_port(cluster._address())
    server.start()
    try:
        yield heard
    finally:
        server.stop(None).wait()


def worker(plan, name):
    return cluster.joined(make_oracle(plan), name)


def end(client, trial):
    client.update_trial(trial.trial_id, {OBJECTIVE: 0.5})
    trial.status = "COMPLETED"
    client.end_trial(trial)


@pytest.mark.parametrize("plan", ALGORITHMS, indirect=True)
def test_an_unset_value_in_the_unchanged_config_reaches_a_worker(plan):
    with chief(plan), worker(plan, "one") as one:
        end(one, first := one.create_trial("one"))
        assert trial_settings(first, plan) == {"train.clip_norm": None}
        assert 1 <= trial_settings(one.create_trial("one"), plan)["train.clip_norm"] <= 5


def test_a_restarted_chief_passes_on_only_the_trials_of_dead_workers(plan, monkeypatch):
    monkeypatch.setattr(cluster, "ROLL_CALL_SECONDS", 0)
    with contextlib.ExitStack() as living:
        with chief(plan):
            live = living.enter_context(worker(plan, "livé"))
            kept = live.create_trial("livé")
            with worker(plan, "dead") as dead:
                orphan = dead.create_trial("dead")
                end(dead, dead.create_trial("done"))
        with chief(plan) as heard:
            assert heard.wait(60), "a worker reports while it trains"
            with worker(plan, "new") as new:
                assert new.create_trial("new").trial_id == orphan.trial_id
                assert [new.create_trial(name).trial_id for name in ("done", "other")] == ["3", "4"]
            assert live.create_trial("livé").trial_id == kept.trial_id


def test_a_restarted_chief_gives_workers_time_to_report(plan):
    with chief(plan), worker(plan, "slow") as slow:
        slow.create_trial("slow")
    with chief(plan), worker(plan, "new") as new:
        assert new.create_trial("new").status == "IDLE"
        with worker(plan, "slow"):
            assert new.create_trial("new").trial_id == "1"


def test_a_worker_gives_up_on_a_dead_chief(plan, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.1)
    with pytest.raises(ConnectionError, match="no answer"), contextlib.ExitStack() as living:
        with chief(plan):
            one = living.enter_context(worker(plan, "one"))
        with contextlib.suppress(grpc.RpcError):  # The first call may meet the closing connection.
            one.create_trial("one")
        one.create_trial("one")


def test_a_worker_gives_up_on_a_chief_that_never_starts(plan, monkeypatch):
    monkeypatch.setattr(cluster, "START_SECONDS", 0.1)
    with pytest.raises(ConnectionError, match=cluster._address()), worker(plan, "one"):
        pass
