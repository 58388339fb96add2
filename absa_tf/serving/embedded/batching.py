"""Admits requests to the model. Large ones have a lane of their own, so small ones pass them."""

import asyncio
import functools
import time

from grpc import StatusCode

from absa_tf.inference.answers import Arrays
from absa_tf.serving.embedded.lane import Job, Lane, Model
from absa_tf.serving.embedded.parts import Size, split
from absa_tf.serving.embedded.refusal import Refusal

MAX_REQUEST_BYTES = 16 * 2**20
MAX_WAITING_BYTES = 4 * MAX_REQUEST_BYTES
MAX_WAITING_ROWS = 8_192
_STOPPING = "the server is stopping; send the request again"
_DRAIN_CHECK_SECONDS = 0.2


class Batcher:
    """Runs the model off the event loop. Use it from that loop only."""

    def __init__(self) -> None:
        self._small, self._large = Lane(), Lane()
        self._is_stopping = False

    def submit(self, model: Model, signature: str, inputs: Arrays) -> asyncio.Future[Arrays]:
        """Queue a request whose inputs are vectors of one length, or refuse it at once."""
        if self._is_stopping:
            raise Refusal(_STOPPING, StatusCode.UNAVAILABLE)
        parts = split(inputs)
        size = functools.reduce(Size.plus, (part.size for part in parts))
        if size.memory > MAX_REQUEST_BYTES:
            message = f"a request may hold {MAX_REQUEST_BYTES:,} bytes of text; send fewer rows"
            raise Refusal(message, StatusCode.RESOURCE_EXHAUSTED)
        lane = self._small if size.fits_one_call else self._large
        queued = [job.size for job in lane.jobs]
        if (
            size.rows + sum(one.rows or 1 for one in queued) > MAX_WAITING_ROWS
            or size.memory + sum(one.memory for one in queued) > MAX_WAITING_BYTES
        ):
            raise Refusal("the queue is full; try again shortly", StatusCode.UNAVAILABLE)
        answer = asyncio.get_running_loop().create_future()
        lane.add(Job(model, signature, parts, size, answer))
        return answer

    async def finish(self, model: Model) -> None:
        """Return once every request already made of `model` is over."""
        if answers := [job.answer for job in self._jobs() if job.model is model]:
            await asyncio.wait(answers)

    async def drain(self, seconds: float) -> None:
        """Take no more requests. Refuse each as soon as it is clear that it needs longer."""
        self._is_stopping, deadline = True, time.monotonic() + seconds
        while jobs := self._jobs():
            for job in jobs:
                if time.monotonic() + job.seconds_left >= deadline:
                    job.refuse(_STOPPING, StatusCode.UNAVAILABLE)
            await asyncio.wait([job.answer for job in jobs], timeout=_DRAIN_CHECK_SECONDS)

    def close(self) -> None:
        self._small.close()
        self._large.close()

    def _jobs(self) -> list[Job]:
        return self._small.jobs + self._large.jobs
