"""The client's public methods."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, Unpack, overload

import pyarrow as pa

from . import specs
from .connection import Connection, ConnectionOptions
from .drivers import Atlas
from .errors import Error
from .explanation import Explanation
from .files import File, PathLike
from .progress import Progress, reporter
from .records import Plugin, Recipe, Run
from .result import Result, Table
from .runs import Runs
from .server import LocalServer
from .specs import ApplyOptions, AtlasOptions, CheckOptions, EmbedOptions, ExtractOptions, Job, RankOptions
from .tables import converter
from .v1 import orchestrator_pb2 as api

if TYPE_CHECKING:
    import pandas
    import polars


class Client(Generic[Table]):
    """A connection to `server`, such as `https://host:7070`. Without one, it starts a `LocalServer` of its own.

    tables: the kind of table that results come as: `arrow`, `pandas` or `polars`.
    token: by default $ONCOPROP_TOKEN, or on loopback the one that your own server made.
    tls_ca, tls_cert, tls_key: PEM files of the server's authority, and of this client's certificate and key.
    allow_plaintext: call without TLS beyond loopback, where a service mesh encrypts the connection.
    patience: seconds to wait for a server that is busy or restarting; 60 by default.
    """

    @overload
    def __init__(
        self: "Client[pa.Table]",
        server: str | LocalServer | None = None,
        *,
        tables: Literal["arrow"] = "arrow",
        **options: Unpack[ConnectionOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: "Client[pandas.DataFrame]",
        server: str | LocalServer | None = None,
        *,
        tables: Literal["pandas"],
        **options: Unpack[ConnectionOptions],
    ) -> None: ...
    @overload
    def __init__(
        self: "Client[polars.DataFrame]",
        server: str | LocalServer | None = None,
        *,
        tables: Literal["polars"],
        **options: Unpack[ConnectionOptions],
    ) -> None: ...
    def __init__(
        self, server: str | LocalServer | None = None, *, tables: str = "arrow", **options: Unpack[ConnectionOptions]
    ) -> None:
        self._convert: Callable[[pa.Table], Table] = converter(tables)
        self._own_server = None
        if server is None:
            server = self._own_server = LocalServer()
        self._connection = Connection(server, **options)
        self._api, self._runs = self._connection.orchestrator, Runs(self._connection)

    def rank(self, *, progress: Progress = True, **options: Unpack[RankOptions]) -> Result[Table]:
        """Finds the drivers of a `maf`, or ranks genes by another recipe. Ctrl-C cancels the run.

        The result comes with its `ranking` fetched, and its `drivers` or `metrics`, and any `differences`.

        The keywords are the flags of `oncoprop rank`:

        Inputs: network, scores, labels, maf, reference, symbols, functional_network, features, gene_sets, genes,
            negatives, not_negative, folds, later_labels, and imports={method: file}. Each takes a path, a pandas,
            polars or Arrow table, a Series, a dict, or a list of genes or edges; or a list or dict of several.
        Samples: samples and panel, which are inputs too; by, the column whose values are groups; where, conditions
            such as "age>=60" or {"subtype": ["LumA", "LumB"]}.
        Method: recipe (a name, a path or TOML text); for `drivers`, fdr and atlas (a path, or False for none); for
            the others, classifier, hops, steps and path; seed.
        Reading: gene_column, score_column, score_kind, network_columns, label_column, tier, tumour_type, build, sheet.
        progress: False for silence, or a function that is given the `Run` whenever it changes.
        """
        return self._run(specs.rank(options), progress)

    def extract(
        self,
        method: str,
        *,
        settings: Mapping[str, object] | None = None,
        progress: Progress = True,
        **options: Unpack[ExtractOptions],
    ) -> dict[str, Table]:
        """Runs one method on inputs as for `rank`. Gives its tables by name: `features`, any others, `excluded`."""
        result = self._run(specs.extract(method, settings or {}, options), progress)
        return {name.removesuffix(".parquet"): result.table(name) for name in result.run.files}

    def check(self, *, progress: Progress = True, **options: Unpack[CheckOptions]) -> dict[str, Table]:
        """Only checks the inputs. Gives `checks`, the cleaned cohort's `patients` and `mutations`, and `excluded`."""
        result = self._run(specs.check(options), progress)
        return {name.removesuffix(".parquet"): result.table(name) for name in result.run.files}

    def apply(
        self, run: Result[Any] | Run | PathLike, *, progress: Progress = True, **options: Unpack[ApplyOptions]
    ) -> Table:
        """Scores a new cohort with the models of a ranking on this server, or of a saved run folder.

        Give the kinds of data that the ranking had, such as `maf`, or the models' own columns as `features`.
        """
        job = specs.apply(_id(run) if isinstance(run, Result | Run) else run, options)
        return self._run(job, progress).table("scores")

    def explain(self, run: Result[Any] | Run | str, gene: str) -> Explanation:
        """Says why a gene has its place in a ranking on this server. `NotFound` names near matches."""
        request = api.ExplainGeneRequest(run_id=_id(run), gene=gene)
        return Explanation.of(self._connection.ask(self._api.ExplainGene, request).explanation)

    def embed(self, *, progress: Progress = True, **options: Unpack[EmbedOptions]) -> Table:
        """Gives the MoPro feature table of `scores` in `network`, which are read as for `rank`."""
        return self._run(specs.embed(options), progress).table("features")

    def atlas(self, file: PathLike | None = None) -> Atlas:
        """The version, sources and licences of the server's built-in atlas, or of one in a file."""
        request = api.GetAtlasRequest()
        if file is not None:
            own = File.at(file)
            request.file_id = own.digest()
            self._runs.send({request.file_id: own})
        return Atlas.of(self._connection.ask(self._api.GetAtlas, request).atlas)

    def build_atlas(self, *, progress: Progress = True, **options: Unpack[AtlasOptions]) -> bytes:
        """Makes an atlas from inputs as for `rank`. Write it to a file, and give that as `atlas`."""
        result = self._run(specs.build_atlas(options), progress)
        return result.read(result.run.files[0])

    def submit(self, **options: Unpack[RankOptions]) -> Run:
        """Queues what `rank` would run, and returns at once."""
        return self._runs.submit(specs.rank(options), waits=False)

    def watch(self, run: Run | str, *, progress: Progress = True) -> Result[Table]:
        """Waits for a run, and gives its result or raises its failure. Ctrl-C leaves it running."""
        with reporter(progress) as report:
            ended = self._runs.watch(_id(run), report)
        result = Result(ended, partial(self._runs.download, ended.id), self._convert)
        if "ranking.parquet" in ended.files:
            # Fetched now, so that they outlast the client.
            _ = result.ranking, result.drivers if ended.drivers else result.metrics
            _ = result.differences if ended.drivers and ended.drivers.groups else None
        return result

    def status(self, run: Run | str) -> Run:
        """The run as it stands."""
        return Run.of(self._connection.ask(self._api.GetRun, api.GetRunRequest(run_id=_id(run))).run)

    def runs(self) -> list[Run]:
        """The server's runs, newest first, without their notes and files."""
        found: list[Run] = []
        request = api.ListRunsRequest()
        while True:
            page = self._connection.ask(self._api.ListRuns, request)
            found.extend(map(Run.of, page.runs))
            if not page.next_page_token:
                return found
            request.page_token = page.next_page_token

    def cancel(self, run: Run | str) -> Run:
        """Stops a run, and gives it once it has stopped. A finished run stays as it is."""
        return Run.of(self._connection.ask(self._api.CancelRun, api.CancelRunRequest(run_id=_id(run))).run)

    def delete(self, run: Result[Any] | Run | str) -> None:
        """Cancels a run and deletes it, with the uploads and cached work that no other run uses."""
        self._connection.ask(self._api.DeleteRun, api.DeleteRunRequest(run_id=_id(run)))

    def plugins(self) -> dict[str, Plugin]:
        """The server's classifiers and extractors. Each library that it could not load gives a warning."""
        listed = self._connection.ask(self._api.ListPlugins, api.ListPluginsRequest())
        for problem in listed.problems:
            warnings.warn(problem, stacklevel=2)
        return {plugin.name: Plugin.of(plugin) for plugin in listed.plugins}

    def recipes(self) -> dict[str, Recipe]:
        """The built-in recipes."""
        listed = self._connection.ask(self._api.ListRecipes, api.ListRecipesRequest())
        return {recipe.name: Recipe(recipe.name, recipe.summary, recipe.text) for recipe in listed.recipes}

    def close(self) -> None:
        """Ends the connection, and the server if this client started it."""
        self._connection.close()
        if self._own_server:
            self._own_server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, job: Job, progress: Progress) -> Result[Table]:
        run = self._runs.submit(job, waits=True)
        try:
            try:
                return self.watch(run, progress=progress)
            except Error as error:
                if error.code != "DATA_LOSS":
                    raise
            # Most likely an upload was damaged while the run waited. The server now says that it lacks it.
            run = self._runs.submit(job, waits=True)
            return self.watch(run, progress=progress)
        except KeyboardInterrupt as interrupt:
            try:
                self._runs.abandon(run.id)
            except Error as error:
                interrupt.add_note(f"Run {run.id} could not be cancelled: {error}")
            raise
        except Error as error:
            error.add_note(f"The run's id is {run.id}.")
            raise


def _id(run: Result[Any] | Run | str) -> str:
    return run.run.id if isinstance(run, Result) else run.id if isinstance(run, Run) else run
