"""The channel to a server: its settings, and trying again."""

import os
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypedDict, TypeVar, cast

import grpc

from . import errors
from .errors import AuthenticationError, Error, Unavailable
from .files import PathLike
from .route import Route
from .server import LocalServer
from .v1.orchestrator_pb2_grpc import OrchestratorServiceStub

Q = TypeVar("Q")
T = TypeVar("T")


class ConnectionOptions(TypedDict, total=False):
    token: str | None
    tls_ca: PathLike | None
    tls_cert: PathLike | None
    tls_key: PathLike | None
    allow_plaintext: bool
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
        allow_plaintext: bool = False,
        patience: float = 60,
    ) -> None:
        self._local = None if isinstance(server, str) else server
        self.address = server if isinstance(server, str) else server.address
        token = token or (self._local.token if self._local else os.environ.get("ONCOPROP_TOKEN"))
        allow_plaintext = allow_plaintext or os.environ.get("ONCOPROP_ALLOW_PLAINTEXT") in ("1", "true")
        self._route = Route(self.address, token, tls_ca, tls_cert, tls_key, allow_plaintext)
        self.orchestrator = OrchestratorServiceStub(cast(grpc.Channel, self._route))
        self.close = weakref.finalize(self, self._route.close)
        self._patience = patience
        self._last_heard: float | None = None

    def ask(self, method: "grpc.UnaryUnaryMultiCallable[Q, T]", request: Q, timeout: float | None = None) -> T:
        """A call with one answer. With a timeout, it is tried only once."""
        return self.call(lambda: method(request, timeout), patient=timeout is None)

    @contextmanager
    def stream(self, method: Callable[..., Iterator[T]], request: object) -> Iterator[Iterator[T]]:
        """One attempt at a call with many answers. Leaving the block ends the call on the server too."""
        answers = method(request)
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
            key = self._route.key()
            try:
                answer = attempt()
            except grpc.RpcError as failure:
                error = errors.of_call(failure, self.address)
            else:
                self.heard()
                return answer
            # The server has just restarted, with a new token.
            if isinstance(error, AuthenticationError) and self._route.key() != key:
                continue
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
