"""Client for oncoprop, which ranks cancer driver genes. Start with `Client`."""

from .client import Client
from .errors import AuthenticationError, Cancelled, Error, InputError, LimitError, NotFound, Unavailable
from .records import Plugin, Recipe, Run
from .result import Result
from .server import LocalServer

__all__ = [
    "AuthenticationError",
    "Cancelled",
    "Client",
    "Error",
    "InputError",
    "LimitError",
    "LocalServer",
    "NotFound",
    "Plugin",
    "Recipe",
    "Result",
    "Run",
    "Unavailable",
]
