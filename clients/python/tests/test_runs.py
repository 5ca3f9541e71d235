import shutil
import signal
import subprocess
import sys

import grpc
import pytest
from support import ENDLESS, PROGRAM, write

import oncoprop


def test_a_run_is_submitted_watched_listed_and_deleted(client, study):
    run = client.submit(**study.paths)
    assert client.watch(run.id).ranking.equals(study.ranking)
    status = client.status(run)
    assert status.state == "succeeded" and status.created == run.created <= status.ended
    assert client.runs()[0].id == run.id
    client.delete(run)
    with pytest.raises(oncoprop.NotFound, match=f"there is no run {run.id}"):
        client.status(run)


def test_a_gene_is_explained_as_the_run_s_tables_have_it(client, study):
    result = client.rank(**study.paths)
    best, reasons = result.ranking.to_pylist()[0], result.table("reasons").to_pylist()[0]
    why = client.explain(result, best["gene"].lower())
    assert (why.gene, why.rank, why.score, why.known) == (reasons.pop("gene"), 1, best["score"], best["known"])
    assert {reason.evidence: reason.change for reason in why.reasons} == reasons
    assert why.methods["score"].value == study.p[why.gene] and why.methods["score"].is_p_value
    assert why.neighbourhood.degree == sum(why.gene in edge for edge in study.edges)
    assert why.mutations is None and why.stability.splits < 10 and why.stability.low is None
    assert why.verdict.auprc in [row["mean"] for row in result.metrics.to_pylist() if row["metric"] == "auprc"]
    assert why.verdict == result.verdict and why.verdict.headline.startswith("Your scores")
    twin = {row["metric"]: row["mean"] for row in result.metrics.to_pylist() if row["model"] == "without-data"}
    added = why.verdict.data_added
    assert (added.auprc_without, added.gap_low) == pytest.approx((twin["auprc"], twin["auprc_gap_low"]))
    assert why.verdict.calls.called == sum(result.ranking["called"].to_pylist())
    with pytest.raises(oncoprop.NotFound, match="Near matches: G599"):
        client.explain(result.run.id, "GG599")


def test_the_list_spans_pages(serve):
    with oncoprop.Client(serve("--max-queue=60").url) as client:
        ids = [client.submit().id for _ in range(53)]
        assert [run.id for run in client.runs()] == ids[::-1]


def test_a_cancelled_run_raises(client, study):
    run = client.submit(**study.paths | {"recipe": ENDLESS})
    assert client.cancel(run).state == "cancelled"
    with pytest.raises(oncoprop.Cancelled):
        client.watch(run)


def test_a_failure_has_the_words_of_the_cli(client, study, tmp_path):
    inputs = study.paths | {"scores": write(tmp_path / "bad.tsv", [("gene", "p"), ("G1", 0.5), ("G2", 7)])}
    with pytest.raises(oncoprop.InputError) as raised:
        client.rank(**inputs)
    command = [PROGRAM, "rank", f"--out={tmp_path}/run", *(f"--{name}={path}" for name, path in inputs.items())]
    assert subprocess.run(command, capture_output=True, text=True, check=False).stderr == f"error: {raised.value}\n"
    assert raised.value.code == "INVALID_ARGUMENT"
    assert client.runs()[0].failure == str(raised.value)


def test_a_refusal_names_its_field(client):
    with pytest.raises(oncoprop.InputError) as raised:
        client.status("latest")
    assert raised.value.field == "run_id"


def test_limits_raise(serve, study, tmp_path):
    with oncoprop.Client(serve("--max-upload=1", "--max-runs=1", "--max-queue=0").url) as client:
        with pytest.raises(oncoprop.LimitError, match="large.tsv: .*limit of 1 MiB"):
            client.rank(scores=write(tmp_path / "large.tsv", [["x" * (3 << 20)]]))
        run = client.submit(**study.paths | {"recipe": ENDLESS})
        with pytest.raises(oncoprop.LimitError, match="queue is full"):
            client.submit(**study.paths)
        # A caller that waits gets its turn.
        assert client.rank(**study.paths, progress=lambda _: client.cancel(run)).ranking.equals(study.ranking)


def test_a_server_without_room_for_a_watcher_is_asked_instead(serve, study):
    with oncoprop.Client(serve().url) as client:
        endless = client.submit(**study.paths | {"recipe": ENDLESS})
        request, watchers = oncoprop.runs.api.WatchRunRequest(run_id=endless.id), []
        with pytest.raises(grpc.RpcError, match="too many watchers"):
            while True:
                # A connection takes only so many calls.
                if len(watchers) % 200 == 0:
                    other = oncoprop.Client(client._connection.address)
                watchers.append((other, other._api.WatchRun(request)))
                next(watchers[-1][1])
        assert client.rank(**study.paths).ranking.equals(study.ranking)


def test_a_reference_file_that_the_run_does_not_read_is_not_sent(serve, cohort, tmp_path):
    folder = shutil.copytree(cohort.reference, tmp_path / "reference")
    write(folder / "clinical.tsv", [("patient", "diagnosis"), ("Jane Doe", "glioma")])
    with oncoprop.Client(serve().url) as client:
        assert "clinical.tsv" in " ".join(client.rank(maf=cohort.maf, reference=folder).run.notes)
    sent = [file.read_bytes() for file in (tmp_path / "store/files").iterdir()]
    assert (folder / "proteins.tsv").read_bytes() in sent and not any(b"Jane Doe" in file for file in sent)


def test_a_busy_server_is_waited_for(serve, study):
    with oncoprop.Client(serve("--max-transfers=1").url) as client:
        assert client.rank(**study.paths).ranking.equals(study.ranking)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_ranking_outlasts_a_restart(serve, study, how):
    first = serve("--max-runs=1")
    with oncoprop.Client(first.url) as client:
        # It keeps the ranking in the queue, so that the restart cannot come too late.
        blocker = client.submit(**study.paths | {"recipe": ENDLESS})

        def restart(_):
            if first.process.poll() is None:
                first.stop(how)
                with oncoprop.Client(serve(address=first.address).url) as other:
                    other.cancel(blocker)

        assert client.rank(**study.paths, progress=restart).ranking.equals(study.ranking)


def test_ctrl_c_cancels_a_ranking(server, client, study, monkeypatch):
    monkeypatch.setenv("ONCOPROP_TOKEN", server.token)
    inputs = {name: str(path) for name, path in study.paths.items()} | {"recipe": ENDLESS}
    script = f"""
import oncoprop, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
oncoprop.Client({server.address!r}).rank(**{inputs!r}, progress=lambda run: print(run.id, flush=True))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as python:
        run = python.stdout.readline().strip()
        python.send_signal(signal.SIGINT)
        python.communicate()
    assert python.returncode == -signal.SIGINT
    assert client.status(run).state == "cancelled"


def test_ctrl_c_leaves_a_watched_run(client, study):
    run = client.submit(**study.paths | {"recipe": ENDLESS})

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        client.watch(run, progress=interrupt)
    assert client.status(run).state in ("queued", "running")
    client.delete(run)
