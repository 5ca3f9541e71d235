"""Generates `oncoprop.v1`, the gRPC stubs, whenever the package is built."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Stubs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source, protos = Path(self.root, "src"), Path(self.root, "../../proto").resolve()
        stubs = source / "oncoprop/v1"
        # An sdist has the stubs in place of the protos.
        if Path(self.root, "PKG-INFO").exists():
            return
        files = sorted(protos.glob("oncoprop/v1/*.proto"))
        if not files:
            raise FileNotFoundError(f"{protos} has no protos; build from a whole checkout, or from the sdist")
        shutil.rmtree(stubs, ignore_errors=True)
        outputs = [f"--{kind}_out={source}" for kind in ("python", "grpc_python", "mypy", "mypy_grpc")]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{protos}", *outputs, *files], check=True)
        (stubs / "__init__.py").touch()
