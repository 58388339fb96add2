"""Starting and stopping the embedded server."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from aiohttp import web
from aiohttp.http import HttpProcessingError

from absa_tf.errors import InputError
from absa_tf.serving.embedded.batching import Batcher
from absa_tf.serving.embedded.grpc_api import grpc_server
from absa_tf.serving.embedded.rest_api import rest_application
from absa_tf.serving.embedded.service import Service
from absa_tf.serving.embedded.stalls import StallGuard
from absa_tf.serving.embedded.watcher import Watcher
from absa_tf.serving.engines import Deployment

logger = logging.getLogger(__name__)

DRAIN_SECONDS = 25  # Kubernetes allows 30 by default.
_SEND_SECONDS = 2  # For the last answers to leave.


def serve(deployment: Deployment, on_ready: Callable[[Deployment], None]) -> None:
    """Answer until SIGTERM or Ctrl-C, then finish the requests in hand and return."""

    async def until_signalled() -> None:
        async with running(deployment) as bound:
            stop = asyncio.Event()
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            on_ready(bound)
            await stop.wait()
            logger.info("finishing the requests in hand")

    asyncio.run(until_signalled())


@asynccontextmanager
async def running(deployment: Deployment) -> AsyncIterator[Deployment]:
    """Serve within the block. Yields the deployment with the ports it really got."""
    async with AsyncExitStack() as stack:
        batcher = Batcher()
        stack.callback(batcher.close)
        watcher = Watcher(deployment.folder, batcher, deployment.int8)
        await watcher.start()
        stack.callback(lambda: watcher.current.model.close())
        service = Service(deployment.name, watcher, batcher)

        rpc = grpc_server(service)
        logger.addFilter(_shorten_bad_http)
        rest = web.AppRunner(
            rest_application(service),
            logger=logger,
            access_log=None,
            handler_cancellation=True,  # A caller who has left gives up the place in the queue.
            shutdown_timeout=_SEND_SECONDS / 2,  # aiohttp waits for this long twice.
        )
        await rest.setup()
        stack.push_async_callback(lambda: asyncio.gather(rpc.stop(_SEND_SECONDS), rest.cleanup()))
        stack.push_async_callback(batcher.drain, DRAIN_SECONDS)
        try:
            port = rpc.add_insecure_port(deployment.address(deployment.port))
        except RuntimeError:
            raise _cannot_listen(deployment.address(deployment.port), "--port") from None
        await rpc.start()
        try:
            listener = await asyncio.get_running_loop().create_server(
                lambda: StallGuard(rest), deployment.host, deployment.rest_port, backlog=128
            )
        except OSError:
            raise _cannot_listen(deployment.address(deployment.rest_port), "--rest-port") from None

        stack.callback(listener.close)
        stack.callback(asyncio.create_task(watcher.watch()).cancel)
        logger.info("serving version %d", watcher.current.number)
        yield replace(deployment, port=port, rest_port=listener.sockets[0].getsockname()[1])


def _shorten_bad_http(record: logging.LogRecord) -> bool:
    """A caller's mistake deserves a line in the log, not a traceback."""
    if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError):
        record.msg = "the REST port got something that is not HTTP/1; gRPC has its own port"
        record.args = record.exc_info = None
    return True


def _cannot_listen(address: str, option: str) -> InputError:
    return InputError(
        f"cannot listen on {address}: the port is taken, or the host is not this machine; "
        f"choose another with {option} or --host"
    )
