# shellcheck shell=bash
# Sourced by the scripts that build packages. Sets $root and $target.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")

# Puts these tools from PyPI on the PATH, in an environment of their own.
use() {
    [[ -x $target/tools/bin/pip ]] || python3 -m venv "$target/tools"
    PATH=$target/tools/bin:$PATH
    pip install --quiet "$@" >&2
}
