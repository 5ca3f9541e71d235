"""The client's half of a run: upload, submit, watch, download. Each step outlasts a restart of the server."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import grpc

from . import errors, inputs
from .connection import Connection
from .errors import Error
from .files import File
from .records import Run
from .specs import Job
from .v1 import orchestrator_pb2 as api
from .v1 import run_pb2

# Hides the round trips of many small MAFs, and stays well below a server's limit on transfers.
_UPLOADS_AT_ONCE = 4
# So that Ctrl-C is prompt even if the server hangs.
_CANCEL_SECONDS = 10


class Runs:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._api = connection, connection.orchestrator

    def submit(self, job: Job, *, waits: bool) -> Run:
        """The same job may be submitted again. If the caller `waits` for it, it takes its turn in a full queue too."""
        self._send_files(job)
        request = api.SubmitRunRequest(spec=job.spec, request_id=uuid.uuid4().hex, waits=waits)
        try:
            return Run.of(self._connection.ask(self._api.SubmitRun, request).run)
        except KeyboardInterrupt:
            # The server may have accepted it, and only the same request tells its id.
            with suppress(Error):
                self.abandon(self._connection.ask(self._api.SubmitRun, request, _CANCEL_SECONDS).run.id)
            raise

    def abandon(self, run_id: str) -> None:
        self._connection.ask(self._api.CancelRun, api.CancelRunRequest(run_id=run_id), _CANCEL_SECONDS)

    def _send_files(self, job: Job) -> None:
        # Each value is read only once, since it may be a pipe or a generator.
        files = []
        while job.inputs:
            role, value, method = job.inputs.pop(0)
            for file in inputs.files(self._connection, role, value):
                files.append((job.spec.inputs.add(role=role, name=file.name, method=method), file))
        unread: Sequence[str] = ()
        if any(entry.role == "reference" for entry, _ in files):
            unread = self._connection.ask(self._api.FindUnreadFiles, api.FindUnreadFilesRequest(spec=job.spec)).names
        for entry, file in files:
            # What the run would not read stays here. It keeps its name, for the run's notes.
            sent = File(file.name, b"") if entry.role == "reference" and file.name in unread else file
            entry.file_id = sent.digest()
            job.files[entry.file_id] = sent
        self.send(job.files)

    def send(self, by_id: dict[str, File]) -> None:
        """Uploads those that the server lacks."""
        missing = self._connection.ask(self._api.FindMissingFiles, api.FindMissingFilesRequest(file_ids=by_id)).file_ids
        pool, is_over = ThreadPoolExecutor(_UPLOADS_AT_ONCE), False
        try:
            list(pool.map(lambda file_id: self._upload(by_id[file_id], file_id, lambda: is_over), missing))
        finally:
            is_over = True
            pool.shutdown(wait=False, cancel_futures=True)

    def _upload(self, file: File, file_id: str, is_over: Callable[[], bool]) -> None:
        def requests() -> Iterator[api.UploadFileRequest]:
            # gRPC would only log an exception from here. By the id, the server refuses a short upload instead.
            yield api.UploadFileRequest(file_id=file_id)
            with suppress(Error, OSError):
                for piece in file.pieces():
                    if is_over():
                        return
                    yield api.UploadFileRequest(data=piece)

        def attempt() -> None:
            if not is_over():
                self._api.UploadFile(requests())

        try:
            self._connection.call(attempt)
        except Error as error:
            error.args = (f"{file.name}: {error}",)
            raise

    def watch(self, run_id: str, report: Callable[[Run], None]) -> Run:
        """Gives the run once it has succeeded."""
        run = self._connection.call(partial(self._follow, run_id, report))
        if run.state == run_pb2.RUN_STATE_CANCELLED:
            raise errors.of_status(grpc.StatusCode.CANCELLED, f"run {run_id} was cancelled")
        if run.state == run_pb2.RUN_STATE_FAILED:
            raise errors.of_number(run.failure.code, run.failure.message)
        return Run.of(run)

    def _follow(self, run_id: str, report: Callable[[Run], None]) -> run_pb2.Run:
        def has_ended(run: run_pb2.Run) -> bool:
            self._connection.heard()
            report(Run.of(run))
            return run.state not in (run_pb2.RUN_STATE_QUEUED, run_pb2.RUN_STATE_RUNNING)

        try:
            with self._connection.stream(self._api.WatchRun, api.WatchRunRequest(run_id=run_id)) as changes:
                for change in changes:
                    if has_ended(change.run):
                        return change.run
        except grpc.RpcError as refusal:
            # A server without room for a watcher is asked each time instead.
            if refusal.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
                run = self._api.GetRun(api.GetRunRequest(run_id=run_id)).run
                if has_ended(run):
                    return run
            raise
        raise Error(f"the server ended the call before run {run_id} had ended")

    def download(self, run_id: str, name: str) -> bytes:
        def attempt() -> bytes:
            request = api.DownloadResultRequest(run_id=run_id, name=name)
            with self._connection.stream(self._api.DownloadResult, request) as pieces:
                return b"".join(piece.data for piece in pieces)

        return self._connection.call(attempt)
