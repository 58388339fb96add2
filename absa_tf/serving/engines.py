"""Which server `serve` starts, and the command lines of the real ones. Needs no TensorFlow."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from absa_tf.data.files import cache_folder, staged
from absa_tf.errors import InputError
from absa_tf.records import MAX_REQUEST_ROWS
from absa_tf.serving.versions import check_model_folder, version_folders

IMAGE = "tensorflow/serving:2.21.0"
LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
PROGRAMS = {"native": "tensorflow_model_server", "docker": "docker"}
ENGINES = ("auto", *PROGRAMS, "embedded")
BATCHING = {
    "max_batch_size": MAX_REQUEST_ROWS,
    "batch_timeout_micros": 0,
    "max_enqueued_batches": 8,
    "num_batch_threads": 2,
}
# A request holds a thread while it waits for its batch, and the default is 4 threads a core.
LIMITS = ("--grpc_max_threads=256", "--rest_api_num_threads=256", "--rest_api_timeout_in_ms=30000")


@dataclass(frozen=True)
class Deployment:
    """What to serve, and where. Port 0 lets the embedded server take any free one."""

    folder: Path
    name: str
    host: str = LOOPBACK
    port: int = 8500
    rest_port: int = 8501
    int8: bool | None = None
    """As for `absa_tf.load`. Only the embedded server has int8."""

    def address(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"

    def check(self) -> None:
        check_model_folder(self.folder)
        if not version_folders(self.folder):
            raise InputError(
                f"{self.folder} holds no exported version; "
                "write one with `absa-tf export RUN --to MODELS/NAME`, then serve MODELS/NAME"
            )
        if not re.fullmatch(r"[^/:]+", self.name):
            raise InputError(f"{self.name!r} cannot be part of a URL; choose another with --name")
        if not self.host:
            raise InputError(f"--host is empty; give {LOOPBACK}, or {EVERY_INTERFACE} for all")
        if not (0 <= self.port < 2**16 and 0 <= self.rest_port < 2**16):
            raise InputError("--port and --rest-port must be between 0 and 65535")
        if self.port == self.rest_port != 0:
            raise InputError("--port and --rest-port must differ")


def choose_engine(engine: str, host: str) -> str:
    """`tensorflow_model_server` listens on every interface, so it starts only if that is asked."""
    if engine == "auto":
        is_open = host == EVERY_INTERFACE
        return "native" if is_open and shutil.which(PROGRAMS["native"]) else "embedded"
    if engine in PROGRAMS and not shutil.which(PROGRAMS[engine]):
        raise InputError(f"{PROGRAMS[engine]} is not on PATH; install it or use --engine embedded")
    if engine == "native" and host != EVERY_INTERFACE:
        raise InputError(
            f"{PROGRAMS[engine]} listens on every interface, with no authentication; add --host "
            f"{EVERY_INTERFACE} to allow that, or use --engine docker or --engine embedded"
        )
    return engine


def command_line(engine: str, deployment: Deployment) -> list[str]:
    """The command that starts TF Serving with batching, natively or in its official image."""
    if 0 in (deployment.port, deployment.rest_port):
        raise InputError("only --engine embedded can pick a free port; give port numbers")
    if deployment.int8:
        raise InputError("TF Serving has no int8; leave out --int8, or use --engine embedded")
    folder, batching = deployment.folder.resolve(), _batching_file()
    if engine == "native":
        return [PROGRAMS["native"], *_flags(deployment, str(folder), str(batching))]
    ports = (deployment.port, deployment.rest_port)
    return [
        *("docker", "run", "--rm", "--init"),
        *(f"--publish={deployment.address(port)}:{port}" for port in ports),
        f"--volume={folder}:/model:ro",
        f"--volume={batching}:/batching.config:ro",
        f"--entrypoint={PROGRAMS['native']}",
        IMAGE,
        *_flags(deployment, "/model", "/batching.config"),
    ]


def _flags(deployment: Deployment, folder: str, batching: str) -> list[str]:
    return [
        f"--model_name={deployment.name}",
        f"--model_base_path={folder}",
        f"--port={deployment.port}",
        f"--rest_api_port={deployment.rest_port}",
        *LIMITS,
        "--enable_batching=true",
        f"--batching_parameters_file={batching}",
    ]


def _batching_file() -> Path:
    # Not a temporary file: the server replaces this process, so nothing would remove it.
    path = cache_folder().resolve() / "batching.config"
    with staged(path) as draft:
        lines = (f"{name} {{ value: {value} }}\n" for name, value in BATCHING.items())
        draft.write_text("".join(lines), encoding="utf-8")
    return path
