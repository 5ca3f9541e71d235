"""Client for oncoprop, which finds cancer driver genes. Start with `Client`."""

from .client import Client
from .drivers import Atlas, DriverGene, Drivers
from .errors import AuthenticationError, Cancelled, Error, InputError, LimitError, NotFound, Unavailable
from .explanation import Explanation
from .records import Plugin, Recipe, Run
from .result import Result
from .server import LocalServer
from .verdict import Verdict

__all__ = [
    "Atlas",
    "AuthenticationError",
    "Cancelled",
    "Client",
    "DriverGene",
    "Drivers",
    "Error",
    "Explanation",
    "InputError",
    "LimitError",
    "LocalServer",
    "NotFound",
    "Plugin",
    "Recipe",
    "Result",
    "Run",
    "Unavailable",
    "Verdict",
]
