"""The Node.js and grpcurl examples. The first needs `npm install` in its folder."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from support import ENDLESS, cli, write

import oncoprop

CLIENTS = Path(__file__).parents[2]
EXAMPLES = {"node": ["node", CLIENTS / "node/rank.js"], "grpcurl": [CLIENTS / "grpcurl/rank.sh"]}


@pytest.fixture(params=EXAMPLES)
def rank(request, server, study):
    def run(token=server.token, **replaced):
        command = [*EXAMPLES[request.param], server.address, *(study.paths | replaced).values()]
        environment = os.environ | {"ONCOPROP_TOKEN": token}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False, timeout=120)

    return run


def test_it_gives_the_cli_ranking(rank, study, tmp_path):
    # Several pieces long.
    rows = [("gene", "p", "remark"), *((gene, p, "x" * 5000) for gene, p in study.p.items())]
    ended = rank(scores=write(tmp_path / "scores.tsv", rows))
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout == (study.cli_run / "ranking.tsv").read_text()


@pytest.mark.parametrize("example", EXAMPLES)
def test_it_finds_the_owners_token_and_sends_nothing_unencrypted_beyond_loopback(example, serve, study):
    own = serve()

    def rank(url):
        command = [*EXAMPLES[example], url, *study.paths.values()]
        return subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)

    assert rank(own.address.replace("127.0.0.1", "localhost")).stdout == (study.cli_run / "ranking.tsv").read_text()
    # Not loopback's, though it would lead to the test's own server.
    refused = rank(own.url.replace("127.0.0.1", "0.0.0.0"))
    assert refused.returncode == 2 and "unencrypted" in refused.stderr


@pytest.mark.parametrize("example", EXAMPLES)
def test_it_waits_its_turn_in_a_full_queue(example, serve, study):
    with oncoprop.Client(url := serve("--max-runs=1", "--max-queue=0").url) as client:
        # The examples give no name, so they go by their address.
        client._connection._route._client = "127.0.0.1"
        endless = client.submit(**study.paths | {"recipe": ENDLESS})
        waiting = subprocess.Popen([*EXAMPLES[example], url, *study.paths.values()], stdout=subprocess.PIPE, text=True)
        while waiting.poll() is None and len(client.runs()) < 2:
            time.sleep(0.05)
        client.cancel(endless)
    assert waiting.communicate(timeout=120)[0] == (study.cli_run / "ranking.tsv").read_text()


def test_it_fails_with_the_cause(rank, tmp_path):
    bad = write(tmp_path / "bad.tsv", [("gene", "p"), ("G1", 0.5), ("G2", 7)])
    for ended, cause in [
        (rank(scores=bad), "bad.tsv"),
        (rank(scores=tmp_path / "nowhere.tsv"), "nowhere.tsv"),
        (rank(token="wrong"), "token is missing or wrong"),
    ]:
        assert ended.returncode != 0 and ended.stdout == ""
        assert cause in ended.stderr


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_maf_alone_gives_the_cli_drivers(example, server, tmp_path):
    genes = ["KRAS", "TTN", "MUC16", "RYR2", "LRP1B", "USH2A", "OBSCN", "SYNE1", "FLG", "CSMD1"]
    genes += ["CSMD3", "PCLO", "ZFHX4", "XIRP2", "SPTA1", "HMCN1", "DNAH5", "APOB", "RYR1", "RYR3"]
    rows = [("TP53", "Nonsense_Mutation", f"P{patient}", f"p.Q{20 + 9 * patient}*") for patient in range(25)]
    rows += [(genes[turn % 20], "Missense_Mutation", f"P{turn % 30}", f"p.A{2 + turn}V") for turn in range(40)]
    maf = write(tmp_path / "a.maf", [("Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode", "HGVSp"), *rows])
    cli("rank", maf=maf, out=tmp_path / "run")
    command, environment = [*EXAMPLES[example], server.address, maf], os.environ | {"ONCOPROP_TOKEN": server.token}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, check=True, timeout=120)
    assert "\nTP53\t1\t" in ended.stdout and ended.stdout == (tmp_path / "run/drivers.tsv").read_text()
