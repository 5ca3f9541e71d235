"""The recipe `drivers`, and the atlas."""

import pandas
import pyarrow.parquet
import pytest
from support import cli

import oncoprop


def test_a_maf_gives_the_cli_drivers_and_they_outlast_the_client(server, cohort, tmp_path):
    cli("rank", maf=cohort.maf, reference=cohort.reference, fdr=0.01, out=tmp_path / "run")
    with oncoprop.Client(server, tables="pandas") as client:
        result = client.rank(maf=pandas.read_csv(cohort.maf, sep="\t"), reference=cohort.reference, fdr=0.01)
    assert result.ranking.equals(pyarrow.parquet.read_table(tmp_path / "run/ranking.parquet").to_pandas())
    assert dict(zip(result.drivers["gene"], result.drivers["patients"], strict=True)) == {"LOST": 20, "HOT": 24}
    summary = result.summary
    assert (summary.called, summary.fdr, summary.cohort.patients) == (2, 0.01, 80)
    assert str(summary).startswith("2 driver genes in 80 patients") and "Power: " in str(summary)


def test_explain_gives_the_row_and_the_words(client, cohort):
    result = client.rank(maf=cohort.maf, reference=cohort.reference, labels=["LOST"], atlas=False)
    lost, hot = (client.explain(result, gene) for gene in ("lost", "HOT"))
    assert result.summary.atlas is None and {lost.driver.gene, hot.driver.gene} == {"LOST", "HOT"}
    assert lost.driver in result.summary.genes and lost.driver.prior > hot.driver.prior
    assert (lost.role, lost.driver.effects["nonsense"].observed, lost.driver.p) == ("suppressor", 20, None)
    assert (hot.role, hot.driver.hotspot, hot.driver.hotspot_patients) == ("oncogene", "A50", 16)
    assert "20 truncating mutations, where" in lost.statements["Mutations"]


def test_an_atlas_is_built_described_and_used(client, cohort, tmp_path):
    path = tmp_path / "own.atlas"
    path.write_bytes(client.build_atlas(maf=cohort.maf, reference=cohort.reference, labels=["HOT"]))
    atlas = client.atlas(path)
    assert (atlas.genes, atlas.known, atlas.cohorts) == (400, 1, {"cohort": 80})
    summary = client.rank(maf=cohort.maf, atlas=path).summary
    assert (summary.atlas, summary.known) == (atlas, 1)
    with pytest.raises(oncoprop.InputError, match="is not an atlas"):
        client.atlas(cohort.maf)


def test_what_the_recipe_lacks_is_said(client, cohort, study, tmp_path):
    with pytest.raises(oncoprop.InputError, match="no use for --classifier"):
        client.rank(maf=cohort.maf, classifier="forest")
    with pytest.raises(oncoprop.NotFound, match="only a run of the recipe drivers"):
        _ = client.rank(**study.paths).drivers
    result = client.rank(recipe="drivers", scores={"TP53": 1e-9, "TTN": 0.5}, score_kind="p-value")
    assert result.summary.cohort is None and [(gene.gene, gene.p) for gene in result.summary.genes] == [("TP53", 1e-9)]
    atlas = client.atlas()
    assert result.summary.atlas == atlas and all(source.licence and source.citation for source in atlas.sources)
    with pytest.raises(oncoprop.InputError, match="no model to apply"):
        client.apply(result.save(tmp_path / "run"), features=result.ranking)


def test_check_gives_the_cohort_that_a_run_gets(server, cohort):
    maf = pandas.read_csv(cohort.maf, sep="\t")
    relapses = maf.assign(Tumor_Sample_Barcode=maf["Tumor_Sample_Barcode"] + "-relapse")
    names = maf["Tumor_Sample_Barcode"].unique()
    samples = pandas.DataFrame({"sample": [*names, *(f"{name}-relapse" for name in names)], "patient": [*names] * 2})
    panel = ["LOST", "HOT", *sorted(set(maf["Hugo_Symbol"]) - {"LOST", "HOT"})[:330]]
    inputs = {"maf": [maf, relapses], "reference": cohort.reference, "samples": samples, "panel": panel}
    with oncoprop.Client(server, tables="pandas") as client:
        checked, result = client.check(**inputs), client.rank(**inputs)
        assert result.checks.equals(checked["checks"])
    assert set(checked["patients"]["patient"]) == set(names) and set(result.ranking["gene"]) == set(panel)
    assert len(checked["mutations"]) == maf["Hugo_Symbol"].isin(panel).sum()


def test_groups_come_from_a_data_frame_and_equal_their_patients_alone(server, cohort):
    # LOST is truncated in the first 20 patients.
    samples = pandas.DataFrame({"sample": [f"P{it}" for it in range(84)], "arm": [1] * 40 + [2] * 44})
    inputs = {"maf": cohort.maf, "reference": cohort.reference, "samples": samples}
    with oncoprop.Client(server, tables="pandas") as client:
        result = client.rank(by="arm", **inputs)
        assert result.group("2").equals(client.rank(where={"arm": [2]}, **inputs).ranking)
        lost = client.explain(result, "LOST").groups
        assert result.pairs[["gene_a", "gene_b", "both"]].to_numpy().tolist() == [["HOT", "LOST", 0]]
        with pytest.raises(oncoprop.NotFound, match="it has 1, 2"):
            result.group("3")
    called = result.differences.query("called")
    assert sorted(zip(called["gene"], called["group"], strict=True)) == [("HOT", "2"), ("LOST", "1")]
    assert [(own.patients, own.stronger) for own in result.summary.groups.values()] == [(40, ("LOST",)), (44, ("HOT",))]
    assert [(name, own.patients, own.sequenced) for name, own in lost.items()] == [("1", 20, 40), ("2", 0, 44)]
    assert lost["1"].odds_ratio.high == float("inf")
