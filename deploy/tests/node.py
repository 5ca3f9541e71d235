"""Does a kubelet's work with local processes: a pod's own command, arguments, environment and user.

Volumes become temporary folders, the image becomes the unpacked release, and ports and Service names become loopback.
"""

import json
import math
import os
import re
import shutil
from urllib.request import ProxyHandler, build_opener

import grpc
from processes import ROOT, Process, eventually, free_ports

DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.MULTILINE)[1])
IMAGE_FOLDER = "/opt/oncoprop"
SERVING = b"\x08\x01"


class Node:
    def __init__(self, namespace, release, folder, stack):
        self.namespace, self.release, self.folder, self.stack = namespace, release, folder, stack
        self.pods = []

    def start(self, spec):
        self.pods.append(Pod(self, spec, self.folder / f"{len(self.pods)}-{spec['metadata']['name']}"))
        return self.pods[-1]

    def serve(self, component):
        """Starts a pod that the component's controller made, and waits for its probes."""
        pod = self.start(eventually(lambda: self.namespace.pods(component))[0])
        pod.process.until(lambda: all(pod.passes(f"{kind}Probe") for kind in ("startup", "readiness", "liveness")))
        return pod

    def address(self, service, port):
        """Where the latest pod that a Service selects listens."""
        spec = self.namespace.get(f"services/{service}")["spec"]
        (target,) = (entry["targetPort"] for entry in spec["ports"] if entry["port"] == port)
        selected = [pod for pod in self.pods if spec["selector"].items() <= pod.metadata["labels"].items()]
        return f"127.0.0.1:{selected[-1].ports[target]}"

    def claim(self, name):
        self.namespace.get(f"persistentvolumeclaims/{name}")
        return self.folder / name


class Pod:
    def __init__(self, node, pod, folder):
        self.node, self.folder, self.metadata, self.spec = node, folder, pod["metadata"], pod["spec"]
        (self.container,) = self.spec["containers"]
        numbers = [port["containerPort"] for port in self.container.get("ports", [])]
        self.ports = dict(zip(numbers, free_ports(len(numbers)), strict=True))
        # Only root can become another user, and anyone else is not root already.
        context = self.spec["securityContext"]
        ids = {"user": context["runAsUser"], "group": context["runAsGroup"]}
        self.owner = ids if os.geteuid() == 0 else {}
        folder.mkdir()
        self.volumes = {volume["name"]: self.mount(volume) for volume in self.spec["volumes"]}
        for container in self.spec.get("initContainers", []):
            process = self.start(container)
            assert process.wait() == 0, process.log.read_text()
        self.process = self.start(self.container)

    def mount(self, volume):
        folder, files = self.folder / volume["name"], {}
        match volume:
            case {"persistentVolumeClaim": {"claimName": name}}:
                folder = self.node.claim(name)
            case {"secret": {"secretName": name}}:
                files = self.node.namespace.secret(name)
            case {"configMap": {"name": name}}:
                files = self.node.namespace.get(f"configmaps/{name}")["data"]
            case {"projected": _}:
                # The API server adds this volume if the pod is to have its account's token.
                plane, account = self.node.namespace.plane, self.spec["serviceAccountName"]
                token = self.node.namespace.call("POST", f"serviceaccounts/{account}/token", {"spec": {}})
                files["ca.crt"] = (plane.folder / "ca.crt").read_text()
                files["kubeconfig"] = plane.kubeconfig(token["status"]["token"], folder / "ca.crt")
            case _:
                assert "emptyDir" in volume
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        if self.owner and not files:
            shutil.chown(folder, **self.owner)
        return folder

    def variable(self, entry, container):
        match entry.get("valueFrom"):
            case {"secretKeyRef": {"name": name, "key": key}}:
                return self.node.namespace.secret(name)[key]
            case {"resourceFieldRef": {"resource": "limits.cpu"}}:
                limit = container["resources"]["limits"]["cpu"]
                return str(math.ceil(float(limit.replace("m", "e-3"))))
            case {"fieldRef": {"fieldPath": path}}:
                field, key = re.fullmatch(r"metadata\.(\w+)\['(.*)'\]", path).groups()
                return self.metadata[field][key]
        return entry["value"]

    def localise(self, text, mounts):
        def path(found):
            inside = [mount for mount in mounts if f"{found[0]}/".startswith(f"{mount}/")]
            assert inside, f"{found[0]} is on no volume"
            mount = max(inside, key=len)
            return f"{mounts[mount]}{found[0].removeprefix(mount)}"

        text = re.sub(r"(^|(?<==))/.*", path, text)
        text = re.sub(r"0\.0\.0\.0:(\d+)", lambda found: f"127.0.0.1:{self.ports[int(found[1])]}", text)
        service = rf"([\w-]+)\.{self.node.namespace.name}\.svc:(\d+)"
        return re.sub(service, lambda found: self.node.address(found[1], int(found[2])), text)

    def start(self, container):
        mounts = {mount["mountPath"]: self.volumes[mount["name"]] for mount in container["volumeMounts"]}
        mounts[IMAGE_FOLDER] = self.node.release
        entries = container.get("env", [])
        env = {entry["name"]: self.localise(self.variable(entry, container), mounts) for entry in entries}
        if account := mounts.get("/var/run/secrets/kubernetes.io/serviceaccount"):
            env["KUBECONFIG"] = str(account / "kubeconfig")
        words = container.get("command", ENTRYPOINT) + container.get("args", [])
        words = [self.localise(re.sub(r"\$\((\w+)\)", lambda found: env[found[1]], word), mounts) for word in words]
        user = self.owner and self.owner | {"extra_groups": []}
        process = Process(words, self.folder / f"{container['name']}.log", env, cwd="/", **user)
        return self.node.stack.enter_context(process)

    def passes(self, probe):
        with grpc.insecure_channel(self.address(self.container[probe]["grpc"]["port"])) as channel:
            try:
                return channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=5) == SERVING
            except grpc.RpcError:
                return False

    def address(self, port):
        return f"127.0.0.1:{self.ports[port]}"

    def metrics(self):
        return build_opener(ProxyHandler({})).open(f"http://{self.address(9090)}/metrics").read().decode()

    def finish(self):
        """Waits for the process, and tells the API server how it ended."""
        code = self.process.wait()
        code = 128 - code if code < 0 else code
        container = {"name": self.container["name"], "state": {"terminated": {"exitCode": code}}}
        status = {"phase": "Failed" if code else "Succeeded", "containerStatuses": [container]}
        self.node.namespace.call("PATCH", f"pods/{self.metadata['name']}/status", {"status": status})
        return code
