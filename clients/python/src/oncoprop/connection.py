"""The channel to a server: address, token, TLS, and trying again."""

import os
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypedDict, TypeVar, cast

import grpc

from . import errors
from .errors import Error, InputError, Unavailable
from .files import File, PathLike
from .server import LocalServer
from .v1.orchestrator_pb2_grpc import OrchestratorServiceStub

Q = TypeVar("Q")
T = TypeVar("T")

_OPTIONS = {
    # A proxy from the environment would see the token, and cannot reach a server on loopback.
    "grpc.enable_http_proxy": 0,
    # Notices a connection that died silently during a long run.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.http2.max_pings_without_data": 0,
    # By default, pauses between attempts to connect grow to two minutes, and all channels share them.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.use_local_subchannel_pool": 1,
    # A run with many inputs has many notes.
    "grpc.max_receive_message_length": 64 << 20,
}


class ConnectionOptions(TypedDict, total=False):
    token: str | None
    tls_ca: PathLike | None
    tls_cert: PathLike | None
    tls_key: PathLike | None
    patience: float


class Connection:
    def __init__(
        self,
        server: str | LocalServer,
        *,
        token: str | None = None,
        tls_ca: PathLike | None = None,
        tls_cert: PathLike | None = None,
        tls_key: PathLike | None = None,
        patience: float = 60,
    ) -> None:
        self._local = None if isinstance(server, str) else server
        self.address = server if isinstance(server, str) else server.address
        self.metadata = _metadata(token or (self._local.token if self._local else os.environ.get("ONCOPROP_TOKEN")))
        channel = _channel(self.address, tls_ca, tls_cert, tls_key)
        self.orchestrator = OrchestratorServiceStub(channel)
        self.close = weakref.finalize(self, channel.close)
        self._patience = patience
        self._last_heard: float | None = None

    def ask(self, method: "grpc.UnaryUnaryMultiCallable[Q, T]", request: Q, timeout: float | None = None) -> T:
        """A call with one answer. With a timeout, it is tried only once."""
        return self.call(lambda: method(request, timeout, self.metadata), patient=timeout is None)

    @contextmanager
    def stream(self, method: Callable[..., Iterator[T]], request: object) -> Iterator[Iterator[T]]:
        """One attempt at a call with many answers. Leaving the block ends the call on the server too."""
        answers = method(request, metadata=self.metadata)
        try:
            yield answers
        finally:
            cast(grpc.Call, answers).cancel()

    def heard(self) -> None:
        """Notes that the server has answered, which renews the patience."""
        self._last_heard = time.monotonic()

    def call(self, attempt: Callable[[], T], *, patient: bool = True) -> T:
        """Repeats `attempt` while the server is busy or restarting, and turns its failure into an `Error`."""
        first_failure, pause = None, 0.02
        while True:
            if not self.close.alive:
                raise Error("the client is closed; fetch or save results before closing it")
            try:
                answer = attempt()
            except grpc.RpcError as failure:
                error = errors.of_call(failure, self.address)
            else:
                self.heard()
                return answer
            if isinstance(error, Unavailable) and self._local and not self._local.is_running:
                raise Unavailable(f"the local server has stopped. Its log ends:\n{self._local.log[-2000:]}")
            # A server that never answered is more likely a wrong address or certificate than a restart.
            is_restarting = isinstance(error, Unavailable) and self._last_heard is not None
            first_failure = first_failure or time.monotonic()
            waited = time.monotonic() - max(first_failure, self._last_heard or 0)
            if not (patient and waited < self._patience and (is_restarting or error.retry_after is not None)):
                raise error
            time.sleep(error.retry_after or pause)
            pause = min(2 * pause, 1)


def _metadata(token: str | None) -> tuple[tuple[str, str], ...]:
    if not token:
        return ()
    token = token.strip()
    if not (token.isascii() and token.isprintable() and len(token.split()) == 1):
        raise InputError("the token is not one word of ASCII")
    return (("authorization", f"Bearer {token}"),)


def _channel(address: str, ca: PathLike | None, cert: PathLike | None, key: PathLike | None) -> grpc.Channel:
    scheme, _, target = address.rstrip("/").rpartition("://")
    if scheme not in ("", "http", "https") or not target:
        raise InputError(f"{address!r} is not an address such as http://127.0.0.1:7070")
    if bool(cert) != bool(key):
        raise InputError("give tls_cert and tls_key together")
    if scheme == "http" and (ca or cert):
        raise InputError(f"{address} is not encrypted; write https:// to use the TLS files")
    if scheme != "https" and not (ca or cert):
        return grpc.insecure_channel(target, list(_OPTIONS.items()))
    pems = (File.at(path).read() if path else None for path in (ca, key, cert))
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(*pems), list(_OPTIONS.items()))
