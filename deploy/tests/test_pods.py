import os
from pathlib import Path

from client import Client
from processes import ROOT, make_certificate, run

EMBEDDING_CALLS = 'oncoprop_calls_total{service="oncoprop.v1.EmbeddingService"} 1\n'


def test_a_default_install_demands_tls_and_its_token_and_finishes_a_run(namespace, node, study, single_process_ranking):
    namespace.chart("install", {})
    embedding, orchestrator = node.serve("embedding"), node.serve("orchestrator")
    for pod, threads in [(embedding, 2), (orchestrator, 4)]:
        assert Path(f"/proc/{pod.process.pid}").stat().st_uid == (os.geteuid() or 65532)
        assert f"--threads={threads}" in pod.process.args
        assert "KUBECONFIG" not in Path(f"/proc/{pod.process.pid}/environ").read_text()
    embed = ["embed", "--network=network.tsv", "--scores=scores.tsv", "--out=table.tsv"]

    client = Client(study, node)
    assert client.ranking(client.submit()) == single_process_ranking
    assert EMBEDDING_CALLS in embedding.metrics()

    for pod, command in [(embedding, embed), (orchestrator, ["runs", "list"])]:
        command = [*command, f"--server={pod.address(7070)}"]
        assert "token is missing or wrong" in study.oncoprop(*command, f"--tls-ca={client.authority()}", status=2)
        assert "TLS flags" in study.oncoprop(*command, status=1)
        pod.process.terminate()
        assert pod.process.wait() == 0


def test_in_a_service_mesh_the_pods_leave_tls_to_it(namespace, node, study, single_process_ranking):
    namespace.chart("install", {"tls": {"serviceMesh": True}})
    for pod in node.serve("embedding"), node.serve("orchestrator"):
        assert "--allow-plaintext" in pod.process.args
    client = Client(study, node, ())
    assert client.ranking(client.submit()) == single_process_ranking


def test_mutual_tls_with_plugins_from_a_volume_and_an_init_container(namespace, node, study, release, tmp_path):
    make_certificate(tmp_path)
    files = {name: (tmp_path / name).read_text() for name in ("ca.crt", "tls.crt", "tls.key")}
    namespace.call("POST", "secrets", {"metadata": {"name": "tls"}, "stringData": files})
    namespace.call("POST", "secrets", {"metadata": {"name": "ours"}, "stringData": {"token": "our-token"}})
    claim = {"accessModes": ["ReadOnlyMany"], "resources": {"requests": {"storage": "1Gi"}}}
    namespace.call("POST", "persistentvolumeclaims", {"metadata": {"name": "plugins"}, "spec": claim})
    # The example twice, under two names, against the packaged header. The second waits in a subfolder to be copied.
    source = (ROOT / "plugins/examples/c-classifier/classifier.c").read_text()
    for name, folder in [("mounted", node.claim("plugins")), ("copied", node.claim("plugins") / "more")]:
        folder.mkdir()
        compiler = ["cc", "-shared", "-fPIC", "-I", release / "include", "-xc", "-", "-lm"]
        run(*compiler, "-o", folder / f"{name}.so", input=source.replace("fisher-score", name))
    copy = {
        "name": "copy",
        "image": "plugins:1",
        "command": ["cp", "/ours/more/copied.so", "/plugins"],
        "volumeMounts": [{"name": "mounted-plugins", "mountPath": "/ours"}],
    }
    plugins = {"volume": {"persistentVolumeClaim": {"claimName": "plugins"}}, "initContainers": [copy]}
    tls = {"existingSecret": "tls", "mutual": True}
    namespace.chart("install", {"token": {"existingSecret": "ours"}, "tls": tls, "plugins": plugins})
    embedding, _ = node.serve("embedding"), node.serve("orchestrator")

    flags = (f"--tls-ca={tmp_path}/ca.crt", f"--tls-cert={tmp_path}/tls.crt", f"--tls-key={tmp_path}/tls.key")
    client = Client(study, node, flags, "ours")
    header = client.ranking(client.submit("--classifier=mounted,copied")).splitlines()[0]
    assert header.split("\t")[5:7] == ["mounted", "copied"]
    assert EMBEDDING_CALLS in embedding.metrics()
    Client(study, node, flags[:1], "ours").oncoprop("runs", "list", status=1)
