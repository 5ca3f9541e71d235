"""The command line, pointed at a release's Service."""

from dataclasses import dataclass

from node import Node
from study import Study


@dataclass
class Client:
    study: Study
    node: Node
    flags: tuple | None = None
    secret: str = "oncoprop-token"

    def remote(self, method, *arguments, **options):
        server = self.node.address("oncoprop-orchestrator", 7070)
        env = {"ONCOPROP_TOKEN": self.node.namespace.secret(self.secret)["token"]}
        flags = [f"--tls-ca={self.authority()}"] if self.flags is None else self.flags
        return method(*arguments, f"--server={server}", *flags, env=env, **options)

    def authority(self):
        """The file of the authority that the chart made."""
        path = self.node.folder / "ca.crt"
        path.write_text(self.node.namespace.secret("oncoprop-certificate")["ca.crt"])
        return path

    def oncoprop(self, *arguments, **options):
        return self.remote(self.study.oncoprop, *arguments, **options)

    def submit(self, *arguments):
        return self.oncoprop(*self.study.arguments, *arguments, "--detach").strip()

    def ranking(self, run):
        return self.remote(self.study.ranking, "runs", "download", run)
