"""Damaged uploads, results and folders, and a save that is killed."""

import itertools
import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import pytest
from support import ENDLESS, cli, write

import oncoprop


def halve(path):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[: len(lines) // 2]))


def test_a_damaged_upload_is_sent_again_and_a_damaged_result_is_refused(serve, study, tmp_path):
    with oncoprop.Client(serve().url) as client:
        first = client.rank(**study.paths)
        for upload in (tmp_path / "store/files").iterdir():
            halve(upload)
        assert client.rank(**study.paths).ranking.equals(study.ranking)
        halve(tmp_path / "store/runs" / first.run.id / "results/ranking.tsv")
        with pytest.raises(oncoprop.Error, match="ranking.tsv in the store is damaged"):
            first.save(tmp_path / "run")
        assert not (tmp_path / "run").exists()


def test_an_upload_that_is_damaged_while_its_run_waits_is_sent_again(serve, study, tmp_path):
    with oncoprop.Client(serve("--max-runs=1").url) as client:
        in_the_way = [client.submit(**{**study.paths, "recipe": ENDLESS})]
        before = set((tmp_path / "store/files").iterdir())

        def damage(_):
            if in_the_way:
                (upload,) = set((tmp_path / "store/files").iterdir()) - before
                halve(upload)
                client.cancel(in_the_way.pop())

        # A generator can be read only once.
        result = client.rank(**{**study.paths, "labels": (gene for gene in study.known)}, progress=damage)
        assert result.ranking.equals(study.ranking)
        assert [run.state for run in client.runs()] == ["succeeded", "failed", "cancelled"]


def test_apply_takes_the_whole_of_a_folder_or_nothing(client, study, tmp_path):
    recipe = "extractor = [{ name = 'closeness' }]\nclassifier = [{ plugin = 'logistic' }, { plugin = 'naive-bayes' }]"
    result = client.rank(**{**study.paths, "recipe": recipe})
    folder, features = result.save(tmp_path / "run"), result.table("features")
    assert (folder / "models/features/label-aware.parquet").exists()
    assert client.apply(folder, features=features).equals(client.apply(result, features=features))
    shutil.copy(folder / "models/logistic.parquet", folder / "models/naive-bayes.parquet")
    with pytest.raises(oncoprop.InputError, match="naive-bayes.parquet has changed"):
        client.apply(folder, features=features)
    (folder / "models/naive-bayes.parquet").unlink()
    with pytest.raises(oncoprop.InputError, match="naive-bayes.parquet is missing"):
        client.apply(folder, features=features)


def save_until(step, run, files, folder):
    """Is killed just before its `step`-th renaming."""
    steps, replace = itertools.count(1), Path.replace

    def replace_or_die(path, target):
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)
        return replace(path, target)

    Path.replace = replace_or_die
    oncoprop.Result(run, files.get, None).save(folder)


def test_a_killed_save_leaves_one_whole_run_and_either_client_clears_up(client, study, tmp_path):
    old, new = client.rank(**study.paths, classifier="naive-bayes"), client.rank(**study.paths)
    mine = write(tmp_path / "models/mine.txt", [["mine"]])
    wholes = [{name: result.read(name) for name in result.run.files} for result in (old, new)]

    def found():
        paths = {str(path.relative_to(tmp_path)): path for path in tmp_path.rglob("*") if path != mine}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file() and name[0] != "."}

    old.save(tmp_path)
    seen = set()
    for step in (2, len(wholes[1]), len(wholes[1]) + 4, len(wholes[1]) + 9):
        saver = multiprocessing.get_context("spawn").Process(
            target=save_until, args=(step, new.run, wholes[1], tmp_path)
        )
        saver.start()
        saver.join()
        assert saver.exitcode == -signal.SIGKILL
        seen.add(wholes.index(found()))
        if step == 2:
            cli("rank", out=tmp_path, **study.paths)
        else:
            old.save(tmp_path)
        assert not any(path.is_symlink() or path.name.startswith(".") for path in tmp_path.rglob("*"))
        assert found() == wholes[0] or step == 2
        old.save(tmp_path)
    assert seen == {0, 1} and mine.read_text() == "mine\n"
