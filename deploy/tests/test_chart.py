import json
import subprocess
import tomllib

import pytest
from control_plane import CHART
from processes import ROOT, eventually, run

FAST = {"matchExpressions": [{"key": "fast", "operator": "Exists"}]}
PLACEMENT = {
    "nodeSelector": {"pool": "compute"},
    "tolerations": [{"key": "spot", "operator": "Exists"}],
    "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [FAST]}}},
    "podAnnotations": {"team": "genomics"},
    "extraEnv": [{"name": "TZ", "value": "UTC"}],
}
MONITORS = [{"namespaceSelector": {"matchLabels": {"role": "monitoring"}}}]
EVERYTHING = {
    "image": {"tag": "1", "pullSecrets": ["pull"]},
    "listenAddress": "[::]",
    "token": {"existingSecret": "ours"},
    "tls": {"existingSecret": "tls", "mutual": True},
    "store": {"s3": {"url": "s3://bucket/team", "region": "eu-west-1"}},
    "serviceAccount": {"annotations": {"role": "bucket-user"}},
    "embedding": PLACEMENT | {"autoscaling": {"enabled": True}, "disruptionBudget": {"maxUnavailable": "25%"}},
    "orchestrator": PLACEMENT | {"service": {"type": "LoadBalancer", "annotations": {"internal": "true"}}},
    "jobs": PLACEMENT | {"enabled": True},
    "data": {
        "volume": {"persistentVolumeClaim": {"claimName": "open"}},
        "pull": ["starter"],
        "mirror": "http://127.0.0.1:1",
    },
    "plugins": {
        "volume": {"persistentVolumeClaim": {"claimName": "plugins"}},
        "initContainers": [{"name": "ours", "image": "plugins:1", "command": ["cp", "/libours.so", "/plugins"]}],
    },
    "networkPolicy": {"monitors": MONITORS, "egress": [{"ports": [{"port": 443}]}]},
}


def validate(namespace, manifests, **options):
    flags = ["--server-side", "--force-conflicts", "--dry-run=server", "--validate=strict"]
    return namespace.kubectl("apply", *flags, "--filename=-", input=manifests, **options)


def kinds(namespace):
    lines = namespace.helm("get", "manifest", "oncoprop").splitlines()
    return {line.removeprefix("kind: ") for line in lines if line.startswith("kind: ")}


def test_the_chart_lints_and_has_the_programs_version(plane):
    run("helm", "lint", "--strict", CHART, env=plane.env)
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    assert f"\nappVersion: {version}\n" in (CHART / "Chart.yaml").read_text()


def test_it_installs_and_upgrades_in_a_restricted_namespace(namespace):
    always = {"Deployment", "StatefulSet", "Service", "ServiceAccount", "NetworkPolicy", "PodDisruptionBudget"}
    validate(namespace, namespace.chart("template", {}))
    namespace.chart("install", {})
    assert kinds(namespace) == always | {"Secret", "PersistentVolumeClaim"}
    # A controller's pods exist only if Pod Security admits them.
    eventually(lambda: (len(namespace.pods("embedding")), len(namespace.pods("orchestrator"))) == (2, 1))
    token = namespace.secret("oncoprop-token")["token"]
    assert len(token) == 48

    namespace.chart("upgrade", {"embedding": {"replicas": 3}})
    eventually(lambda: len(namespace.pods("embedding")) == 3)
    assert namespace.secret("oncoprop-token")["token"] == token

    namespace.chart("upgrade", EVERYTHING)
    assert kinds(namespace) == always | {"HorizontalPodAutoscaler", "ConfigMap", "Role", "RoleBinding"}
    validate(namespace, namespace.helm("get", "manifest", "oncoprop"))
    job = namespace.get("configmaps/oncoprop-job")["data"]["job.yaml"]
    validate(namespace, job)
    assert "--data-dir=/pulled" in job
    assert "starter" not in job
    eventually(lambda: [pod for pod in namespace.pods("orchestrator") if "initContainers" in pod["spec"]])
    for pod in namespace.all("pods"):
        for container in pod["spec"]["containers"] + pod["spec"].get("initContainers", []):
            assert container["securityContext"]["readOnlyRootFilesystem"]
            assert container["resources"]["requests"].keys() == {"cpu", "memory"}

    namespace.helm("uninstall", "oncoprop")
    assert "deletionTimestamp" not in namespace.get("persistentvolumeclaims/oncoprop-store")["metadata"]


def test_its_certificate_outlasts_upgrades_and_its_authority_outlasts_new_names(namespace, tmp_path):
    def is_valid_for(secret, flag, name):
        (tmp_path / "ca.crt").write_text(secret["ca.crt"])
        check = ["openssl", "verify", "-x509_strict", "-purpose", "sslserver", "-CAfile", tmp_path / "ca.crt"]
        return subprocess.run([*check, flag, name], input=secret["tls.crt"], text=True, check=False).returncode == 0

    def pod_template():
        return namespace.kubectl("get", "statefulset/oncoprop-orchestrator", "--output=jsonpath={.spec.template}")

    namespace.chart("install", {})
    first = namespace.secret("oncoprop-certificate")
    assert is_valid_for(first, "-verify_hostname", f"oncoprop-embedding.{namespace.name}.svc")
    assert not is_valid_for(first, "-verify_hostname", "genes.example")
    namespace.chart("upgrade", {"embedding": {"replicas": 3}})
    assert namespace.secret("oncoprop-certificate") == first

    before = pod_template()
    namespace.chart("upgrade", {"tls": {"extraNames": ["genes.example", "192.0.2.1"]}})
    wider = namespace.secret("oncoprop-certificate")
    assert wider["ca.crt"] == first["ca.crt"]
    assert is_valid_for(wider, "-verify_hostname", "genes.example")
    assert is_valid_for(wider, "-verify_ip", "192.0.2.1")
    assert pod_template() != before


def test_the_validation_would_catch_a_root_pod_or_an_unknown_field(namespace):
    as_root = namespace.chart("template", {"podSecurityContext": {"runAsNonRoot": False}})
    assert 'would violate PodSecurity "restricted' in validate(namespace, as_root, status=1)
    misspelt = namespace.chart("template", {"podSecurityContext": {"runAsUsr": 1}})
    assert "runAsUsr" in validate(namespace, misspelt, status=1)


def test_the_longest_release_name_is_valid(namespace):
    values = json.dumps(EVERYTHING)
    validate(namespace, namespace.helm("template", "a" * 53, CHART, "--values=-", input=values))


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"embeding": {}}, "embeding"),
        ({"embedding": {"replicas": 0}}, "replicas"),
        ({"store": {"s3": {"url": "bucket"}}}, "url"),
        ({"store": {"volume": {"size": "20 GB"}}}, "size"),
        ({"tls": {"mutual": True}}, "existingSecret"),
        ({"tls": {"serviceMesh": True, "existingSecret": "tls"}}, "existingSecret"),
        ({"tls": {"extraNames": ["genes.example"], "existingSecret": "tls"}}, "extraNames"),
        ({"data": {"pull": ["starter"]}}, "volume"),
        ({"jobs": {"enabled": True}}, "ReadWriteMany"),
    ],
)
def test_bad_values_are_refused(namespace, values, complaint):
    assert complaint in namespace.chart("template", values, status=1)


def test_the_network_policy_admits_only_the_named_peers(namespace):
    namespace.chart("install", EVERYTHING | {"networkPolicy": {"clients": [], "monitors": MONITORS}})

    def component(selector):
        return selector["matchLabels"]["app.kubernetes.io/component"]

    policies = {component(it["spec"]["podSelector"]): it["spec"] for it in namespace.all("networkpolicies")}
    metrics = {"from": MONITORS, "ports": [{"port": 9090, "protocol": "TCP"}]}
    assert policies["orchestrator"]["ingress"] == [metrics]
    calls, scrapes = policies["embedding"]["ingress"]
    assert ([component(peer["podSelector"]) for peer in calls["from"]], scrapes) == (
        ["orchestrator", "worker"],
        metrics,
    )
    assert (policies["embedding"]["policyTypes"], policies["embedding"].get("egress")) == (["Ingress", "Egress"], None)
    assert (policies["worker"]["policyTypes"], policies["worker"].get("ingress")) == (["Ingress"], None)
