import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from control_plane import ControlPlane, Namespace
from node import Node
from processes import ROOT, Process, free_ports, run
from study import Study


@pytest.fixture(scope="session")
def public():
    """Unlike pytest's own folders, one that the pods' user may enter."""
    os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="oncoprop deploy ") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="session")
def release(public, tmp_path_factory):
    """The unpacked tarball."""
    build = tmp_path_factory.mktemp("build")
    (build / "oncoprop").symlink_to(Path(os.environ["ONCOPROP_BIN"]).resolve())
    for library in Path(os.environ["ONCOPROP_LIBS"]).resolve().glob("*.so"):
        (build / library.name).symlink_to(library)
    tarball = Path(run(ROOT / "deploy/release", build / "dist", env={"ONCOPROP_BUILD": str(build)}).strip())
    run("sha256sum", "--check", f"{tarball}.sha256", cwd=tarball.parent)
    run("tar", "-xzf", tarball, "-C", public)
    return public / tarball.name.removesuffix(".tar.gz")


@pytest.fixture(scope="session")
def study(release, tmp_path_factory):
    return Study(release / "bin/oncoprop", tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="session")
def single_process_ranking(study):
    return study.ranking(*study.arguments)


@pytest.fixture(scope="session")
def plane(tmp_path_factory):
    with ExitStack() as stack:
        yield ControlPlane(tmp_path_factory.mktemp("control-plane"), stack)


@pytest.fixture
def namespace(plane):
    return Namespace(plane)


@pytest.fixture
def node(namespace, release, public):
    folder = public / namespace.name
    folder.mkdir()
    with ExitStack() as stack:
        yield Node(namespace, release, folder, stack)
    # pytest shows these if the test failed.
    for log in sorted(folder.glob("*/*.log")):
        print(log.parent.name, log.read_text(), sep="\n")


@pytest.fixture
def bucket(namespace, tmp_path):
    """The values for a bucket in SeaweedFS."""
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test-secret"}
    namespace.call("POST", "secrets", {"metadata": {"name": "keys"}, "stringData": keys})
    flags = [f"-{role}.port{kind}" for role in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    command = "weed server -s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -dir=. -master.volumeSizeLimitMB=64"
    command += " -master.telemetry=false -s3.port.iceberg=0 " + " ".join(f"{a}={b}" for a, b in ports.items())
    endpoint = f"http://127.0.0.1:{ports['-s3.port']}"
    with Process(command.split(), tmp_path / "weed.log", keys | {"PATH": os.environ["PATH"]}, cwd=tmp_path):
        run(
            *["curl", "--fail", "--retry", "60", "--retry-delay", "1", "--retry-all-errors", "-X", "PUT"],
            *["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", ":".join(keys.values()), f"{endpoint}/runs"],
        )
        yield {"url": "s3://runs/team", "region": "us-east-1", "endpoint": endpoint, "existingSecret": "keys"}
