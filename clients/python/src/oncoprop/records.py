"""What a server says about its runs, plugins and recipes."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, Self, cast

from .drivers import Drivers
from .v1 import orchestrator_pb2, run_pb2
from .verdict import Verdict

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]


@dataclass(frozen=True)
class Run:
    """A run as it stood when the server was asked. `done` and `total` count the steps of `stage`."""

    id: str
    title: str
    state: State
    created: datetime
    ended: datetime | None
    stage: str
    done: int
    total: int
    failure: str | None
    units_computed: int
    units_reused: int
    notes: tuple[str, ...] = field(repr=False)
    files: tuple[str, ...] = field(repr=False)
    drivers: Drivers | None = field(repr=False)
    verdict: Verdict | None = field(repr=False)

    @classmethod
    def of(cls, run: run_pb2.Run) -> Self:
        return cls(
            id=run.id,
            title=run.title,
            state=cast(State, run_pb2.RunState.Name(run.state).removeprefix("RUN_STATE_").lower()),
            created=run.create_time.ToDatetime(UTC),
            ended=run.end_time.ToDatetime(UTC) if run.HasField("end_time") else None,
            stage=run.progress.stage,
            done=run.progress.done,
            total=run.progress.total,
            failure=run.failure.message or None,
            units_computed=run.units_computed,
            units_reused=run.units_reused,
            notes=tuple(run.notes),
            files=tuple(run.files),
            drivers=Drivers.of(run.summary.drivers) if run.summary.HasField("drivers") else None,
            verdict=Verdict.of(run.summary.verdict) if run.summary.HasField("verdict") else None,
        )


@dataclass(frozen=True)
class Plugin:
    """A classifier or an extractor. `description` has its inputs, parameters and citation."""

    name: str
    kind: str
    library: str | None
    description: dict[str, Any] = field(repr=False)

    @classmethod
    def of(cls, plugin: orchestrator_pb2.Plugin) -> Self:
        description = json.loads(plugin.description)
        return cls(plugin.name, description["kind"], plugin.library or None, description)


@dataclass(frozen=True)
class Recipe:
    """A built-in recipe. `text` is TOML, to edit and pass as `recipe=`."""

    name: str
    summary: str
    text: str = field(repr=False)
