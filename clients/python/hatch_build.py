"""Generates `oncoprop.v1`, the gRPC stubs, and puts the program in the wheel if $ONCOPROP_WHEEL_PROGRAM names it."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist has the stubs in place of the protos.
        if not Path(self.root, "PKG-INFO").exists():
            self.generate_stubs()
        if self.target_name == "wheel" and (program := os.environ.get("ONCOPROP_WHEEL_PROGRAM")):
            self.add_program(program, build_data)

    def generate_stubs(self) -> None:
        source, protos = Path(self.root, "src"), Path(self.root, "../../proto").resolve()
        stubs = source / "oncoprop/v1"
        files = sorted(protos.glob("oncoprop/v1/*.proto"))
        if not files:
            raise FileNotFoundError(f"{protos} has no protos; build from a whole checkout, or from the sdist")
        shutil.rmtree(stubs, ignore_errors=True)
        outputs = [f"--{kind}_out={source}" for kind in ("python", "grpc_python", "mypy", "mypy_grpc")]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{protos}", *outputs, *files], check=True)
        (stubs / "__init__.py").touch()

    def add_program(self, program: str, build_data: dict[str, Any]) -> None:
        version = subprocess.check_output([program, "--version"], text=True).split()[-1]
        if version != self.metadata.version:
            raise ValueError(f"the program is version {version}, but pyproject.toml says {self.metadata.version}")
        # The binary itself becomes the command, so starting it does not start Python.
        build_data["shared_scripts"][program] = "oncoprop"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-linux_{platform.machine()}"
