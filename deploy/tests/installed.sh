# shellcheck shell=bash
# Sourced by the checks of each way to install. They work in $work, outside the checkout, on a real cohort.

source "$(dirname "${BASH_SOURCE[0]}")/../tools.sh"
: "${ONCOPROP_DATA:?name the folder of real data}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/home" "$work/tmp"
cp "$ONCOPROP_DATA/cohorts/pancanatlas/KIRC.maf.gz" "$work/cohort.maf.gz"

fail() { echo "$0: $*" >&2 && exit 1; }

# Runs a command with nothing of the caller's, and so with no Rust.
isolated() { env --ignore-environment --chdir="$work" HOME="$work/home" TMPDIR="$work/tmp" PATH=/nowhere "$@"; }

# Checks the run in this folder against the best-known drivers of clear-cell kidney cancer.
expect_drivers() {
    for gene in BAP1 KDM5C MTOR PBRM1 PTEN SETD2 VHL; do
        grep -qP "^$gene\t" "$1/drivers.tsv" || fail "$1/drivers.tsv lacks $gene"
    done
    (($(wc -l <"$1/drivers.tsv") < 60)) || fail "$1/drivers.tsv has too many genes"
    [[ -s $1/report.html ]] || fail "$1 has no report"
}

# Ranks the cohort into $work/run, with the `oncoprop` command of this prefix.
rank_from_shell() {
    isolated PATH="$1/bin" /bin/sh -c 'oncoprop rank --maf cohort.maf.gz --out run'
    expect_drivers "$work/run"
}

# Expects the same drivers from a DataFrame. The prefix is not activated, and another `oncoprop` is on the PATH.
rank_from_python() {
    mkdir -p "$work/other"
    ln -sf /bin/false "$work/other/oncoprop"
    isolated PATH="$work/other" "$1/bin/python" - <"$root/deploy/tests/installed.py"
    [[ -z $(ls -A "$work/tmp") ]] || fail "the client left files behind"
}
