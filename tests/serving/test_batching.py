import asyncio
import threading

import numpy as np
import pytest
from grpc import StatusCode
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.serving.embedded import batching, parts
from absa_tf.serving.embedded.batching import Batcher
from absa_tf.serving.embedded.refusal import Refusal


class Echo:
    def __init__(self, tag=b""):
        self.tag, self.calls, self.may_answer = tag, [], threading.Event()
        self.may_answer.set()

    def run(self, signature, inputs):
        self.calls.append(inputs["text"].tolist())
        assert self.may_answer.wait(60)
        if b"crash" in self.calls[-1]:
            raise RuntimeError("asked to crash")
        return {"text": self.tag + signature.encode() + inputs["text"]}


def texts(*rows):
    return {"text": np.array(rows, dtype=object)}


def answers(requests):
    async def ask():
        batcher = Batcher()
        futures = [batcher.submit(*request) for request in requests]
        return await asyncio.gather(*futures, return_exceptions=True)

    return asyncio.run(ask())


def test_a_lone_request_starts_at_once_and_those_behind_it_share_a_call():
    model = Echo()
    model.may_answer.clear()

    async def ask():
        batcher = Batcher()
        first = batcher.submit(model, "", texts(b"a"))
        await asyncio.sleep(0)  # One turn of the loop: no timer can have run out.
        later = [batcher.submit(model, "", texts(text)) for text in (b"b", b"gone", b"c")]
        later.pop(1).cancel()
        model.may_answer.set()
        await batcher.finish(model)
        return [future.result()["text"].tolist() for future in (first, *later)]

    assert asyncio.run(ask()) == [[b"a"], [b"b"], [b"c"]]
    assert model.calls == [[b"a"], [b"b", b"c"]]


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("xy"), st.integers(0, 300)), max_size=12))
def test_every_caller_gets_its_own_rows_from_its_own_model_and_signature(plan):
    models = [Echo(b"old"), Echo(b"new")]
    requests = [
        (models[is_new], signature, texts(*(b"%d.%d" % (caller, row) for row in range(rows))))
        for caller, (is_new, signature, rows) in enumerate(plan)
    ]
    for request, answer in zip(requests, answers(requests), strict=True):
        assert answer["text"].tolist() == Echo.run(*request)["text"].tolist()


def test_a_long_text_is_not_merged_with_short_ones():
    model, long = Echo(), b"x" * parts.MAX_CALL_BYTES
    answers([(model, "", texts(text)) for text in (b"a", long, b"b")])
    assert model.calls == [[b"a", b"b"], [long]]


def test_a_failing_request_fails_alone():
    model = Echo()
    before, failed, after = answers([(model, "", texts(text)) for text in (b"a", b"crash", b"b")])
    assert (before["text"][0], after["text"][0]) == (b"a", b"b")
    assert failed.code == StatusCode.INTERNAL


@pytest.mark.parametrize("limit", ["MAX_WAITING_ROWS", "MAX_WAITING_BYTES"])
def test_a_full_queue_refuses_at_once(monkeypatch, limit):
    monkeypatch.setattr(batching, limit, 2)
    assert len(answers([(Echo(), "", texts(b"a"))] * 2)) == 2
    with pytest.raises(Refusal) as refused:
        answers([(Echo(), "", texts(b"a"))] * 3)
    assert refused.value.code == StatusCode.UNAVAILABLE


LONG = b"x" * (parts.MAX_CALL_BYTES + 1)


class SlowOnLongTexts(Echo):
    def __init__(self):
        super().__init__()
        self.long_calls = threading.Semaphore(0)

    def run(self, signature, inputs):
        assert len(inputs["text"][0]) < len(LONG) or self.long_calls.acquire(timeout=60)
        return super().run(signature, inputs)


def test_a_small_request_passes_a_large_one_and_large_ones_take_turns():
    model = SlowOnLongTexts()

    async def ask():
        batcher = Batcher()
        first = batcher.submit(model, "", texts(LONG + b"1", LONG + b"2"))
        second = batcher.submit(model, "", texts(LONG + b"3"))
        await batcher.submit(model, "", texts(b"0"))
        model.long_calls.release(3)
        await second
        return (await first)["text"].tolist()

    assert asyncio.run(ask()) == [LONG + b"1", LONG + b"2"]
    assert [call[0][-1:] for call in model.calls] == [b"0", b"1", b"3", b"2"]


def test_stopping_refuses_at_once_what_cannot_finish_in_time():
    model = SlowOnLongTexts()

    async def ask():
        batcher = Batcher()
        large = batcher.submit(model, "", texts(LONG, LONG, LONG))
        (job,) = batcher._jobs()
        job.answered, job.seconds = [{}], 1_000
        small = batcher.submit(model, "", texts(b"a"))
        await batcher.drain(500)
        model.long_calls.release(3)
        with pytest.raises(Refusal, match="stopping"):
            batcher.submit(model, "", texts(b"late"))
        return large.exception().code, small.result()["text"].tolist()

    assert asyncio.run(ask()) == (StatusCode.UNAVAILABLE, [b"a"])


def test_the_aspects_of_one_long_text_stay_in_one_call():
    rows = texts(LONG, LONG, LONG + b"!")
    assert [part.size.rows for part in parts.split(rows)] == [1, 1, 1]
    assert [part.size.rows for part in parts.split(rows | {"start": np.arange(3)})] == [2, 1]
