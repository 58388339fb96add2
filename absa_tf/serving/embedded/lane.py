"""A queue with one thread. Its requests take turns part by part, and share calls where they fit."""

import asyncio
import itertools
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from grpc import StatusCode

from absa_tf.inference.answers import Arrays
from absa_tf.serving.embedded.parts import Part, Size, join
from absa_tf.serving.embedded.refusal import Refusal

logger = logging.getLogger(__name__)


class Model(Protocol):
    def run(self, signature: str, inputs: Arrays) -> Arrays: ...


@dataclass(eq=False)
class Job:
    model: Model
    signature: str
    parts: list[Part]
    size: Size
    answer: asyncio.Future[Arrays]
    answered: list[Arrays] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def next_part(self) -> Part:
        return self.parts[len(self.answered)]

    @property
    def seconds_left(self) -> float:
        """At the pace of its parts so far, not counting the one that may be running."""
        done = len(self.answered)
        return self.seconds / done * (len(self.parts) - done - 1) if done else 0.0

    def refuse(self, message: str, code: StatusCode) -> None:
        if not self.answer.done():
            self.answer.set_exception(Refusal(message, code))


class Lane:
    def __init__(self) -> None:
        self._waiting: list[Job] = []
        self._running: list[Job] = []
        self._worker: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="model")

    @property
    def jobs(self) -> list[Job]:
        """Those that a caller still waits for."""
        return [job for job in self._running + self._waiting if not job.answer.done()]

    def add(self, job: Job) -> None:
        self._waiting = [*(one for one in self._waiting if not one.answer.done()), job]
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    async def _work(self) -> None:
        while batch := self._next_batch():
            self._running = batch
            await self._answer(batch)
            self._running = []
            self._waiting += batch  # Those with parts left go to the back.

    def _next_batch(self) -> list[Job]:
        """The request that has waited longest, with the later ones that can share its call."""
        batch: list[Job] = []
        left: list[Job] = []
        size = Size()
        for job in self.jobs:
            merged = size.plus(job.next_part.size)
            if not batch or (
                (job.model, job.signature) == (batch[0].model, batch[0].signature)
                and merged.fits_one_call
            ):
                batch.append(job)
                size = merged
            else:
                left.append(job)
        self._waiting = left
        return batch

    async def _answer(self, batch: list[Job]) -> None:
        started = time.monotonic()
        try:
            answers = await asyncio.wrap_future(self._thread.submit(_run_merged, batch))
        except Exception as error:
            if len(batch) > 1:  # One caller's request must not fail the others.
                for job in batch:
                    await self._answer([job])
            elif not batch[0].answer.done():
                logger.error("the model failed on a request: %s", error)
                batch[0].refuse(f"the model failed: {str(error)[:500]}", StatusCode.INTERNAL)
            return
        for job, answer in zip(batch, answers, strict=True):
            job.answered.append(answer)
            job.seconds += time.monotonic() - started
            if len(job.answered) == len(job.parts) and not job.answer.done():
                job.answer.set_result(answer if len(job.parts) == 1 else join(job.answered))


def _run_merged(batch: list[Job]) -> list[Arrays]:
    parts = [job.next_part for job in batch]
    inputs = {name: np.concatenate([one.inputs[name] for one in parts]) for name in parts[0].inputs}
    outputs = batch[0].model.run(batch[0].signature, inputs)
    edges = itertools.accumulate((part.size.rows for part in parts), initial=0)
    return [
        {name: array[start:end] for name, array in outputs.items()}
        for start, end in itertools.pairwise(edges)
    ]
