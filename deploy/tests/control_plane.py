"""A real etcd, API server and controller manager on loopback. There is no scheduler and no node."""

import base64
import http.client
import json
import secrets
import ssl
from contextlib import closing

from processes import ROOT, Process, free_ports, make_certificate, run

CHART = ROOT / "deploy/chart"
CONTROLLERS = "deployment,replicaset,statefulset,job,garbagecollector,serviceaccount"
GROUPS = {"jobs": "apis/batch/v1", "networkpolicies": "apis/networking.k8s.io/v1"}


class ControlPlane:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.token = folder, stack, secrets.token_hex()
        self.port, self.etcd_port, peer_port = free_ports(3)
        make_certificate(folder)
        self.tls = ssl.create_default_context(cafile=folder / "ca.crt")
        (folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        (folder / "kubeconfig").write_text(self.kubeconfig(self.token, folder / "ca.crt"))
        self.env = {"KUBECONFIG": str(folder / "kubeconfig"), "HOME": str(folder)}

        clients, peers = (f"http://127.0.0.1:{port}" for port in (self.etcd_port, peer_port))
        self.start(
            f"etcd --data-dir=etcd --listen-client-urls={clients} --advertise-client-urls={clients}"
            f" --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"
        )
        self.start_api_server()
        self.start_controllers()

    def start(self, command):
        words = command.split()
        return self.stack.enter_context(Process(words, self.folder / f"{words[0]}.log", cwd=self.folder))

    def start_api_server(self):
        self.api_server = self.start(
            f"kube-apiserver --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={self.port}"
            f" --etcd-servers=http://127.0.0.1:{self.etcd_port} --endpoint-reconciler-type=none"
            " --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv"
            " --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/16 --service-account-issuer=oncoprop-tests"
            " --service-account-key-file=tls.key --service-account-signing-key-file=tls.key"
        )
        self.api_server.until(self.is_ready)

    def start_controllers(self):
        self.controllers = self.start(
            "kube-controller-manager --kubeconfig=kubeconfig --secure-port=0 --leader-elect=false"
            f" --controllers={CONTROLLERS}"
        )

    def restart(self):
        self.controllers.end()
        self.api_server.end()
        self.start_api_server()
        self.start_controllers()

    def is_ready(self):
        try:
            return self.request("GET", "readyz")[0] == 200
        except OSError:
            return False

    def request(self, method, path, body=None):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        with closing(http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)) as connection:
            connection.request(method, f"/{path}", body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read()

    def kubeconfig(self, token, authority):
        cluster = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": str(authority)}
        return json.dumps(
            {
                "clusters": [{"name": "test", "cluster": cluster}],
                "users": [{"name": "test", "user": {"token": token}}],
                "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
                "current-context": "test",
            }
        )


class Namespace:
    """A new namespace that enforces the `restricted` level, for one release named oncoprop."""

    def __init__(self, plane):
        self.plane, self.name = plane, f"test-{secrets.token_hex(4)}"
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        assert plane.request("POST", "api/v1/namespaces", {"metadata": {"name": self.name, "labels": labels}})[0] == 201

    def call(self, method, path, body=None):
        group = GROUPS.get(path.split("/")[0], "api/v1")
        status, answer = self.plane.request(method, f"{group}/namespaces/{self.name}/{path}", body)
        assert status < 300, answer
        return json.loads(answer)

    def get(self, path):
        return self.call("GET", path)

    def all(self, kind):
        return self.get(kind)["items"]

    def secret(self, name):
        data = self.get(f"secrets/{name}")["data"]
        return {key: base64.b64decode(value).decode() for key, value in data.items()}

    def pods(self, component):
        return self.all(f"pods?labelSelector=app.kubernetes.io/component={component}")

    def kubectl(self, *arguments, **options):
        return run("kubectl", "-n", self.name, "--warnings-as-errors", *arguments, env=self.plane.env, **options)

    def helm(self, *arguments, **options):
        return run("helm", "-n", self.name, *arguments, env=self.plane.env, **options)

    def chart(self, verb, values, **options):
        return self.helm(verb, "oncoprop", CHART, "--values=-", input=json.dumps(values), **options)
