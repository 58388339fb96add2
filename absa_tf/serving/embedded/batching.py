"""Merges the requests that arrive while the model is busy. Nothing ever waits for company."""

import asyncio
import itertools
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from grpc import StatusCode

from absa_tf.inference.answers import Arrays
from absa_tf.serving.embedded.refusal import Refusal

logger = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 16 * 2**20
MAX_WAITING_BYTES = 4 * MAX_REQUEST_BYTES
MAX_WAITING_ROWS = 8_192
# Larger calls are no faster a row, and every caller's output is as wide as the widest text's.
MAX_MERGED_BYTES = 32_768
MAX_MERGED_ROWS = 256


class Model(Protocol):
    def run(self, signature: str, inputs: Arrays) -> Arrays: ...


@dataclass(eq=False)
class _Job:
    model: Model
    signature: str
    inputs: Arrays
    rows: int
    size: int
    answer: asyncio.Future[Arrays]


class Batcher:
    """Runs one model call at a time, off the event loop. Use it from that loop only."""

    def __init__(self) -> None:
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._worker: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="model")

    def submit(self, model: Model, signature: str, inputs: Arrays) -> asyncio.Future[Arrays]:
        """Queue a request whose inputs are vectors of one length, or refuse it at once."""
        rows = len(next(iter(inputs.values())))
        size = sum(sum(map(len, array)) for array in inputs.values() if array.dtype == object)
        if size > MAX_REQUEST_BYTES:
            message = f"a request may hold {MAX_REQUEST_BYTES:,} bytes of text; send fewer rows"
            raise Refusal(message, StatusCode.RESOURCE_EXHAUSTED)
        self._forget_abandoned()
        if (
            rows + sum(job.rows or 1 for job in self._waiting) > MAX_WAITING_ROWS
            or size + sum(job.size for job in self._waiting) > MAX_WAITING_BYTES
        ):
            raise Refusal("the queue is full; try again shortly", StatusCode.UNAVAILABLE)
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(model, signature, inputs, rows, size, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return answer

    async def finish(self, model: Model) -> None:
        """Return once every request already made of `model` is over."""
        if answers := [job.answer for job in self._running + self._waiting if job.model is model]:
            await asyncio.wait(answers)

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    async def _work(self) -> None:
        while batch := self._next_batch():
            self._running = batch
            await self._answer(batch)
        self._running = []

    def _forget_abandoned(self) -> None:
        self._waiting = [job for job in self._waiting if not job.answer.cancelled()]

    def _next_batch(self) -> list[_Job]:
        """The oldest request, with the later ones that can share its call."""
        self._forget_abandoned()
        batch: list[_Job] = []
        left: list[_Job] = []
        rows = size = 0
        for job in self._waiting:
            if not batch or (
                (job.model, job.signature) == (batch[0].model, batch[0].signature)
                and rows + job.rows <= MAX_MERGED_ROWS
                and size + job.size <= MAX_MERGED_BYTES
            ):
                batch.append(job)
                rows, size = rows + job.rows, size + job.size
            else:
                left.append(job)
        self._waiting = left
        return batch

    async def _answer(self, batch: list[_Job]) -> None:
        try:
            answers = await asyncio.wrap_future(self._thread.submit(_run_merged, batch))
        except Exception as error:
            if len(batch) > 1:  # One caller's request must not fail the others.
                for job in batch:
                    await self._answer([job])
            elif not batch[0].answer.done():
                logger.error("the model failed on a request: %s", error)
                refusal = Refusal(f"the model failed: {str(error)[:500]}", StatusCode.INTERNAL)
                batch[0].answer.set_exception(refusal)
            return
        for job, answer in zip(batch, answers, strict=True):
            if not job.answer.done():
                job.answer.set_result(answer)


def _run_merged(batch: list[_Job]) -> list[Arrays]:
    first = batch[0]
    inputs = {name: np.concatenate([job.inputs[name] for job in batch]) for name in first.inputs}
    outputs = first.model.run(first.signature, inputs)
    edges = itertools.accumulate((job.rows for job in batch), initial=0)
    return [
        {name: array[start:end] for name, array in outputs.items()}
        for start, end in itertools.pairwise(edges)
    ]
