"""Whatever form an input has, the result is the one that the command line gets from files."""

import gzip
import lzma
import os

import pandas
import polars
import pyarrow as pa
import pyarrow.parquet
import pytest
from support import cli, write

import oncoprop


def scores(study):
    return {"gene": list(study.p), "p": list(study.p.values())}


def edges(study):
    return pandas.DataFrame(study.edges, columns=["gene_a", "gene_b"])


def is_known(study):
    return {gene: gene in study.known for gene in study.genes}


FORMS = {
    "scores pandas": lambda study: pandas.DataFrame(scores(study)),
    "scores pandas named index": lambda study: pandas.DataFrame(scores(study)).set_index("gene"),
    "scores pandas index and column": lambda study: pandas.DataFrame(scores(study)).set_index("gene", drop=False),
    "scores pandas unnamed index": lambda study: pandas.DataFrame({"p": study.p}),
    "scores pandas shuffled rows": lambda study: pandas.DataFrame(scores(study)).sample(frac=1, random_state=0),
    "scores pandas no header": lambda study: pandas.DataFrame(study.p.items()),
    "scores pandas series": lambda study: pandas.Series(study.p),
    "scores polars": lambda study: polars.DataFrame(scores(study)),
    "scores polars lazy": lambda study: polars.LazyFrame(scores(study)),
    "scores arrow": lambda study: pa.table(scores(study)),
    "scores arrow reader": lambda study: pa.table(scores(study)).to_reader(100),
    "scores dict": lambda study: study.p,
    "scores dict of columns": lambda study: {name: pandas.Series(values) for name, values in scores(study).items()},
    "network pandas categories": lambda study: edges(study).astype("category"),
    "network polars categories": lambda study: polars.from_pandas(edges(study)).cast(polars.Categorical),
    "network pairs": lambda study: iter(study.edges),
    "network numpy": lambda study: edges(study).to_numpy(),
    "network list of paths": lambda study: [str(study.paths["network"])],
    "labels list": lambda study: study.known,
    "labels set": lambda study: set(study.known),
    "labels list of paths": lambda study: [str(study.paths["labels"])],
    "labels pandas series": lambda study: pandas.Series(study.genes)[lambda genes: genes.isin(study.known)],
    "labels pandas index": lambda study: pandas.Index(study.known),
    "labels pandas mask": lambda study: pandas.Series(is_known(study), name="in_my_list"),
    "labels pandas zeros and ones": lambda study: pandas.Series(is_known(study)).astype(int),
    "labels dict": is_known,
    "labels polars series": lambda study: polars.Series(study.known),
    "labels arrow array": lambda study: pa.array(study.known),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_cli_ranking(client, study, form):
    result = client.rank(**study.paths | {form.split()[0]: FORMS[form](study)})
    assert result.ranking.equals(study.ranking)


def test_keys_name_several_inputs(client, study, tmp_path):
    flipped = {gene: 1 - p for gene, p in study.p.items()}
    files = [
        write(tmp_path / f"{name}.tsv", [("gene", "p"), *p.items()])
        for name, p in [("brca", study.p), ("luad", flipped)]
    ]
    others = {name: path for name, path in study.paths.items() if name != "scores"}
    cli("rank", "--scores", *files, out=tmp_path / "run", **others)
    result = client.rank(scores={"brca": study.paths["scores"], "luad": pandas.Series(flipped, name="p")}, **others)
    assert any("luad" in name for name in result.table("features").column_names)
    assert result.table("features").equals(pyarrow.parquet.read_table(tmp_path / "run/features.parquet"))


def test_a_missing_score_is_excluded_not_zero(client, study):
    excluded = client.rank(**study.paths | {"scores": study.p | {"G599": float("nan"), "G598": None}}).read(
        "excluded.tsv"
    )
    assert excluded.count(b"the score is missing") == 2


def test_gene_sets_may_be_a_dict(client, study):
    result = client.rank(**study.paths, gene_sets={"planted": set(study.drivers), "other": study.genes[300:340]})
    assert "planted" in result.table("enrichment").to_pylist()[0].values()


def test_a_table_larger_than_a_message_arrives_whole(client, study):
    table = pa.table(scores(study) | {"remark": ["x" * 10_000] * 600})
    assert table.nbytes > 5 << 20
    assert client.rank(**study.paths | {"scores": table}).ranking.equals(study.ranking)


def test_a_pipe_is_read_once(client, study):
    reader, writer = os.pipe()
    with open(writer, "w") as pipe:
        pipe.write("\n".join(study.known))
    with open(reader):
        assert client.rank(**study.paths | {"labels": f"/dev/fd/{reader}"}).ranking.equals(study.ranking)


def test_mutations_from_a_folder_or_a_frame(client, study, tmp_path):
    header, *rows = study.mutations
    folder = tmp_path / "cohort"
    write(folder / "a/first.maf", [header, *rows[:55]])
    plain = write(tmp_path / "second", [["#version 2.4"], header, *rows[55:]])
    # Only the code of the command line knows this compression and this name for the effects.
    renamed = plain.read_bytes().replace(b"Variant_Classification", b"Consequence")
    (folder / "second.txt.xz").write_bytes(lzma.compress(renamed))
    write(folder / "MANIFEST.txt", [["id", "filename"], [1, "first.maf"]])
    write(folder / "data_mutations_uncalled.txt", [header, ("G77", *rows[0][1:])])
    # GDC's download tool leaves such a log beside each file.
    write(folder / "a/logs/first.maf.parcel", [["not a table"]])
    (folder / "a/loop").symlink_to(folder)
    cli("extract", "mutation-count", maf=folder, out=tmp_path / "counts.parquet")
    expected = pyarrow.parquet.read_table(tmp_path / "counts.parquet")
    assert dict(zip(*expected.select([0, 1]).to_pydict().values(), strict=True)) == {f"G{i}": 20 - i for i in range(20)}

    with pytest.warns(UserWarning, match=r"without called mutations \(3\): MANIFEST.txt"):
        assert client.extract("mutation-count", maf=folder)["features"].equals(expected)
    # Its chromosomes mix numbers and text.
    frame = pandas.DataFrame(rows, columns=header)
    assert client.extract("mutation-count", maf=frame)["features"].equals(expected)

    (folder / "third.txt.gz").write_bytes(gzip.compress(renamed)[:20])
    with pytest.warns(UserWarning, match="passed over"), pytest.raises(oncoprop.InputError, match=r"third.*damaged"):
        client.extract("mutation-count", maf=folder)

    (folder / "third.maf.gz.partial").touch()
    with pytest.raises(oncoprop.InputError, match="download is unfinished"):
        client.extract("mutation-count", maf=folder)


def test_a_reference_folder_resolves_old_symbols(client, study, tmp_path):
    rows = [(f"HGNC:{place}", gene, f"OLD{gene}", "") for place, gene in enumerate(study.genes, 1)]
    write(tmp_path / "hgnc_complete_set.txt", [("hgnc_id", "symbol", "prev_symbol", "alias_symbol"), *rows])
    write(tmp_path / "README.txt", [["not a table"]])
    inputs = study.paths | {"labels": [f"OLD{gene}" for gene in study.known], "reference": tmp_path}
    assert client.rank(**inputs).ranking.equals(study.ranking)
    with pytest.raises(oncoprop.InputError):
        client.rank(**inputs, symbols=False)


def test_another_tools_output_is_imported(client, study):
    output = pandas.DataFrame({"gene": ["G1", "G2"], "p": [0.001, 0.5], "q": [0.002, 0.5]})
    features = client.extract("mutsig", imports={"mutsig": output})["features"]
    assert features.select(["gene", "p", "q"]).to_pydict() == output.to_dict("list")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scores": "nowhere.tsv"}, "nowhere.tsv: cannot be read: No such file"),
        ({"scores": "."}, "cannot be read: Is a directory"),
        ({"scores": 3}, "scores: give a path, a table or a collection, not int"),
        ({"labels": []}, "labels: it is empty"),
        ({"network": [("A", "B"), ("C",)]}, "network: this list cannot be made a table"),
        ({"scores": {"gene": ["G1", "G2"], "p": [0.5, 1.5]}}, r"scores.*1\.5"),
        ({"recipe": "nothing"}, "nothing"),
        ({"recipe": "nothing.toml"}, "nothing.toml: cannot be read"),
        ({"classifier": "oracle"}, "oracle"),
        ({"path": "min"}, "path must be"),
    ],
)
def test_bad_input_is_named(client, study, given, message):
    with pytest.raises(oncoprop.InputError, match=message):
        client.rank(**study.paths | given)


def test_an_unknown_keyword_is_refused(client):
    with pytest.raises(TypeError, match="unexpected keyword argument 'netwrok'"):
        client.rank(netwrok="network.tsv")
