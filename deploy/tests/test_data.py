import json
import re
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from client import Client
from node import DOCKERFILE
from processes import run


@pytest.fixture
def mirror(study, tmp_path):
    """A folder on loopback that has the study's labels as IntOGen's compendium."""
    (tmp_path / "www.intogen.org").mkdir()
    rows = [f"{gene}\tBRCA\n" for gene in (study.folder / "labels.txt").read_text().split()]
    with zipfile.ZipFile(tmp_path / "www.intogen.org/download", "w") as archive:
        archive.writestr("drivers/Compendium_Cancer_Genes.tsv", "".join(["SYMBOL\tCANCER_TYPE\n", *rows]))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_images_user_has_a_home_to_pull_into(study, mirror, tmp_path):
    (home,) = re.findall(r"^ENV HOME=(.*)", DOCKERFILE, re.MULTILINE)
    (user,) = re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE)
    assert re.search(rf"^COPY .*--chown={user} \S+ {home}$", DOCKERFILE, re.MULTILINE)
    only_home = {"HOME": str(tmp_path / "home"), "ONCOPROP_DATA_DIR": None}
    run(study.program, "data", "pull", "intogen", f"--mirror={mirror}", env=only_home)
    assert (tmp_path / "home/.cache/oncoprop/intogen/record.json").exists()


def test_the_orchestrator_pulls_into_its_volume_and_runs_take_from_it(
    namespace, node, study, mirror, single_process_ranking
):
    claim = {"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1Gi"}}}
    namespace.call("POST", "persistentvolumeclaims", {"metadata": {"name": "open"}, "spec": claim})
    data = {"volume": {"persistentVolumeClaim": {"claimName": "open"}}, "pull": ["intogen"], "mirror": mirror}
    namespace.chart("install", {"data": data})
    node.serve("embedding")
    mounts = node.serve("orchestrator").container["volumeMounts"]
    assert {"name": "pulled", "mountPath": "/pulled", "readOnly": True} in mounts

    unlabelled = [word for word in study.arguments if not word.startswith("--labels")]
    assert Client(study, node).remote(study.ranking, *unlabelled) == single_process_ranking
    assert [taken["name"] for taken in json.loads((study.folder / "run/manifest.json").read_text())["data"]] == [
        "intogen"
    ]
