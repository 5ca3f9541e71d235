"""The command line, pointed at a release's Service."""

from dataclasses import dataclass

from node import Node
from study import Study


@dataclass
class Client:
    study: Study
    node: Node
    flags: tuple = ()
    secret: str = "oncoprop-token"

    def remote(self, method, *arguments, **options):
        server = self.node.address("oncoprop-orchestrator", 7070)
        env = {"ONCOPROP_TOKEN": self.node.namespace.secret(self.secret)["token"]}
        return method(*arguments, f"--server={server}", *self.flags, env=env, **options)

    def oncoprop(self, *arguments, **options):
        return self.remote(self.study.oncoprop, *arguments, **options)

    def submit(self, *arguments):
        return self.oncoprop(*self.study.arguments, *arguments, "--detach").strip()

    def ranking(self, run):
        return self.remote(self.study.ranking, "runs", "download", run)
