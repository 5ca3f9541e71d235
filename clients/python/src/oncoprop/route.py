"""From an address to a channel: which way is safe, and which token goes that way."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import grpc
from blake3 import blake3

from .errors import InputError
from .files import File, PathLike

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


class Key(NamedTuple):
    target: str
    token: str | None


class Route:
    """Stands in for a channel, and gives each call its token. It connects at the first call."""

    def __init__(
        self,
        address: str,
        token: str | None,
        ca: PathLike | None,
        cert: PathLike | None,
        key: PathLike | None,
        allow_plaintext: bool,
    ) -> None:
        scheme, _, target = address.rstrip("/").rpartition("://")
        if scheme not in ("", "http", "https") or not target:
            raise InputError(f"{address!r} is not an address such as http://127.0.0.1:7070")
        if bool(cert) != bool(key):
            raise InputError("give tls_cert and tls_key together")
        if scheme == "http" and (ca or cert):
            raise InputError(f"{address} is not encrypted; write https:// to use the TLS files")
        self._loopback = _loopback(target)
        may_be_plain = allow_plaintext or bool(self._loopback)
        if scheme == "http" and not may_be_plain:
            raise InputError(
                f"{address} is not on loopback, so the token and the data would cross the network unencrypted. "
                "Use https, or allow_plaintext=True if a service mesh encrypts the connection."
            )
        self._tls = None
        if scheme == "https" or ca or cert or not may_be_plain:
            pems = (File.at(path).read() if path else None for path in (ca, key, cert))
            self._tls = grpc.ssl_channel_credentials(*pems)
        self._given = Key(target, _word(token) if token else None)
        # One user's programs share their turns in a server's queue.
        self._client = blake3(os.fsencode(f"{os.path.expanduser('~')}@{socket.gethostname()}")).hexdigest()[:16]
        self._channels: list[tuple[Key, grpc.Channel]] = []
        self._lock = threading.Lock()

    def key(self) -> Key:
        """The given token, or else that of this user's own server, with the only address that may get it."""
        for address in () if self._given.token else self._loopback:
            with suppress(OSError, ValueError):
                token = _word((_token_folder() / address).read_text())
                # A certificate is checked against the name, and keeps strangers off by itself.
                return Key(self._given.target if self._tls else address, token)
        return self._given

    def _method(self, kind: str) -> Callable[..., Callable[..., Any]]:
        def describe(path: str, **codecs: object) -> Callable[..., Any]:
            def call(request: object, timeout: float | None = None) -> Any:
                key, channel = self._line()
                metadata = [("oncoprop-client", self._client)]
                metadata += [("authorization", f"Bearer {key.token}")] if key.token else []
                return getattr(channel, kind)(path, **codecs)(request, timeout, metadata)

            return call

        return describe

    unary_unary = property(lambda self: self._method("unary_unary"))
    unary_stream = property(lambda self: self._method("unary_stream"))
    stream_unary = property(lambda self: self._method("stream_unary"))
    stream_stream = property(lambda self: self._method("stream_stream"))

    def _line(self) -> tuple[Key, grpc.Channel]:
        # A restarted server has a new token. That gets a new channel, since an open connection may lead to a stranger
        # who took the port meanwhile.
        with self._lock:
            key, options = self.key(), list(_OPTIONS.items())
            if not self._channels or self._channels[-1][0] != key:
                if self._tls:
                    self._channels.append((key, grpc.secure_channel(key.target, self._tls, options)))
                else:
                    self._channels.append((key, grpc.insecure_channel(key.target, options)))
            return self._channels[-1]

    def close(self) -> None:
        for _, channel in self._channels:
            channel.close()


def _loopback(target: str) -> list[str]:
    """The addresses that `target` stands for if it is this machine. No other name is trusted to stay here."""
    with suppress(ValueError):
        parts = urlsplit(f"//{target}")
        hosts = ["127.0.0.1", "::1"] if parts.hostname == "localhost" else [parts.hostname or ""]
        # gRPC would read more into a target than a host and a port.
        if parts.netloc == target and parts.username is None:
            found = (ip for ip in map(ip_address, hosts) if ip.is_loopback)
            return [f"{ip}:{parts.port}" if ip.version == 4 else f"[{ip}]:{parts.port}" for ip in found]
    return []


def _token_folder() -> Path:
    state = os.environ.get("XDG_STATE_HOME", "")
    folder = state if os.path.isabs(state) else os.path.expanduser("~/.local/state")
    return Path(folder, "oncoprop", "tokens", socket.gethostname())


def _word(token: str) -> str:
    token = token.strip()
    if not (token.isascii() and token.isprintable() and len(token.split()) == 1):
        raise InputError("the token is not one word of ASCII")
    return token
