import json

import pandas
import polars
import pyarrow.parquet
import pytest
from support import QUICK, cli, write

import oncoprop


def test_paths_give_the_cli_ranking(client, study):
    result = client.rank(**study.paths)
    assert result.ranking.equals(study.ranking)
    top = result.ranking["gene"].to_pylist()[:40]
    assert len(set(top) & set(study.drivers)) >= 30
    expected = pandas.read_csv(study.cli_run / "metrics.tsv", sep="\t")
    pandas.testing.assert_frame_equal(result.metrics.to_pandas(), expected)


def test_options_mean_what_the_flags_do(client, study, tmp_path):
    options = {
        "genes": write(tmp_path / "genes.txt", zip(study.genes[:500])),
        "not_negative": write(tmp_path / "unsure.txt", zip(study.genes[30:60])),
        "later_labels": write(tmp_path / "later.txt", zip(study.drivers)),
        "classifier": "naive-bayes",
        "seed": 7,
        "hops": 1,
        "steps": 0,
        "path": "max",
        "score_kind": "raw",
        "symbols": "none",
        **study.paths,
    }
    cli("rank", out=tmp_path / "run", **options)
    result = client.rank(**options)
    assert result.ranking.shape == (500, 6)
    for name in ("ranking.tsv", "metrics.tsv"):
        assert result.read(name) == (tmp_path / "run" / name).read_bytes()


@pytest.mark.parametrize(
    ("kind", "frame"), [("pandas", pandas.DataFrame), ("polars", polars.DataFrame), ("arrow", pyarrow.Table)]
)
def test_results_come_in_the_chosen_kind_and_outlast_the_client(server, study, kind, frame):
    with oncoprop.Client(server, tables=kind) as client:
        result = client.rank(**study.paths | {"recipe": QUICK})
    assert isinstance(result.ranking, frame) and isinstance(result.metrics, frame)
    assert pyarrow.table(result.ranking).to_pylist() == study.ranking.to_pylist()
    with pytest.raises(oncoprop.Error, match="the client is closed"):
        result.table("holdout")


def test_other_results_are_fetched_by_name(client, study):
    result = client.rank(**study.paths)
    assert result.table("holdout").equals(pyarrow.parquet.read_table(study.cli_run / "holdout.parquet"))
    assert result.table("ranking.tsv")["gene"].equals(study.ranking["gene"])
    assert result.manifest["positives"] == 30
    with pytest.raises(oncoprop.NotFound, match="it has .*ranking.tsv"):
        result.table("rankings")


def test_save_writes_the_cli_folder_and_replaces_only_a_run(client, study, tmp_path):
    client.rank(**study.paths, classifier="naive-bayes").save(tmp_path)
    (tmp_path / "mine.txt").write_text("kept")
    result = client.rank(**study.paths)
    result.save(tmp_path)

    def listing(folder):
        return {str(path.relative_to(folder)) for path in folder.rglob("*")}

    assert listing(tmp_path) == listing(study.cli_run) | {"mine.txt"}
    assert (tmp_path / "ranking.tsv").read_bytes() == (study.cli_run / "ranking.tsv").read_bytes()
    assert json.loads((tmp_path / "manifest.json").read_text()) == result.manifest

    mine = write(tmp_path / "other/metrics.tsv", [["mine"]])
    with pytest.raises(oncoprop.InputError, match="is not from a run"):
        result.save(mine.parent)
    assert listing(mine.parent) == {"metrics.tsv"} and mine.read_text() == "mine\n"


def test_progress_is_shown_silenced_or_handed_over(client, study, capsys):
    client.rank(**study.paths, seed=11)
    assert capsys.readouterr().err.count("600 of 600 rows used") == 1
    client.rank(**study.paths, progress=False)
    seen = []
    client.rank(**study.paths, seed=12, progress=seen.append)
    assert capsys.readouterr() == ("", "")
    assert seen[0].state in ("queued", "running") and seen[-1].state == "succeeded"


def test_a_terminal_gets_a_bar(client, study, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    client.rank(**study.paths, seed=13, classifier="boosting")
    assert "%|" in capsys.readouterr().err


def test_apply_takes_a_result_an_id_or_a_folder(client, study, tmp_path):
    cli("apply", study.cli_run, features=study.cli_run / "features.parquet", out=tmp_path / "scores.parquet")
    expected = pyarrow.parquet.read_table(tmp_path / "scores.parquet")
    result = client.rank(**study.paths)
    for run in (result, result.run.id, study.cli_run, str(study.cli_run)):
        assert client.apply(run, features=result.table("features")).equals(expected)
        computed = client.apply(run, scores=study.paths["scores"])
        assert computed["score"].to_pylist() == pytest.approx(expected["score"].to_pylist())
    with pytest.raises(oncoprop.InputError, match="is not a run's folder"):
        client.apply(tmp_path, features=expected)


def test_extract_gives_the_cli_table(client, study, tmp_path):
    inputs = {"network": study.paths["network"], "scores": study.paths["scores"]}
    cli("extract", "random-walk", set="restart=0.2", out=tmp_path / "walk.parquet", **inputs)
    tables = client.extract("random-walk", settings={"restart": 0.2}, **inputs)
    assert list(tables) == ["features", "excluded", "checks"]
    assert tables["features"].equals(pyarrow.parquet.read_table(tmp_path / "walk.parquet"))
    assert not tables["features"].equals(client.extract("random-walk", **inputs)["features"])


def test_embed_gives_the_cli_table(client, study, tmp_path):
    paths = {"network": study.paths["network"], "scores": study.paths["scores"]}
    cli("embed", out=tmp_path / "features.parquet", hops=1, **paths)
    expected = pyarrow.parquet.read_table(tmp_path / "features.parquet")
    untidy = [*study.edges, study.edges[0][::-1], ("G1", "G1")]
    assert client.embed(**paths, hops=1).equals(expected)
    assert client.embed(network=untidy, scores=pandas.Series(study.p), score_kind="p-value", hops=1).equals(expected)
    raw = client.embed(network=[("A", "B")], scores={"A": 0.1, "B": 0.01}, score_kind="raw")
    assert raw["score_t0"].to_pylist() == [0.1, 0.01]


def test_plugins_and_recipes_are_listed(client):
    assert client.plugins()["logistic"].kind == "classifier"
    assert 'plugin = "forest"' in client.recipes()["mopro"].text
