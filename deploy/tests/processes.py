"""Starts programs on loopback, waits for them, and ends them."""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Nothing of the caller's, such as a kubeconfig, a proxy, cloud credentials or pulled data, reaches what the tests start.
ENVIRONMENT = {"PATH": os.environ["PATH"], "ONCOPROP_DATA_DIR": os.devnull}


def run(*command, status=0, env=None, **options):
    """Gives the output, or the error output if the command is to fail."""
    env = {name: value for name, value in (ENVIRONMENT | (env or {})).items() if value is not None}
    ran = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True, check=False, **options)
    assert ran.returncode == status, f"{command}\n{ran.stdout}\n{ran.stderr}"
    return ran.stderr if status else ran.stdout


def eventually(find, pause=0.1):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return found


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


class Process(subprocess.Popen):
    """A program in the background. As in a container, its children end with it."""

    def __init__(self, command, log, env=None, **options):
        self.log = log
        with log.open("a") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            environment = ENVIRONMENT if env is None else env
            super().__init__(list(map(str, command)), env=environment, start_new_session=True, **streams, **options)

    def end(self):
        if self.poll() is None:
            os.killpg(self.pid, signal.SIGKILL)
        return self.wait()

    def until(self, is_ready):
        def check():
            assert self.poll() is None, self.log.read_text()[-3000:]
            return is_ready()

        eventually(check)

    def __exit__(self, *_):
        self.end()


def make_certificate(folder, *names):
    """Writes ca.crt, and tls.crt and tls.key for 127.0.0.1 and these names."""
    new = ["openssl", "req", "-x509", "-nodes", "-days", "1", "-newkey", "rsa:2048"]
    run(*new, "-subj", "/CN=authority", "-keyout", "ca.key", "-out", "ca.crt", cwd=folder)
    run(
        *new,
        *["-subj", "/CN=server", "-keyout", "tls.key", "-out", "tls.crt", "-CA", "ca.crt", "-CAkey", "ca.key"],
        *["-addext", "basicConstraints=critical,CA:FALSE"],
        *["-addext", ",".join(["subjectAltName=IP:127.0.0.1", *(f"DNS:{name}" for name in names)])],
        cwd=folder,
    )
