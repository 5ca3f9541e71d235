#!/usr/bin/env bash
# Makes run.tar.gz and store.tar.gz from simulated data. Its argument is the program of the release that they stand for.
# The header and the C example beside it are copies from that release. None of these files follows later changes.
set -euo pipefail
program=$(realpath "$1")
fixtures=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

# Of the demo's study, 20 known drivers and the first 120 genes.
"$program" demo --out demo &>/dev/null
head -n 20 demo/inputs/known_drivers.txt >labels.txt
{ cat labels.txt; seq -f SIM%04g 120; } >genes.txt
keep() { awk -v b="$2" 'NR == FNR { kept[$1]; next } FNR == 1 || ($1 in kept && $b in kept)' genes.txt "demo/inputs/$1" >"$1"; }
keep network.tsv 2
keep scores.tsv 1
keep cohort.maf 1

cat >mean.toml <<'TOML'
features = ["scores", "degree"]
protocol = { kind = "balanced", draws = 1, folds = 2 }
classifier = [{ plugin = "logistic", grid = [] }, { plugin = "naive-bayes", grid = [] }]
baselines = { features = ["scores"] }
TOML
cat >stacked.toml <<'TOML'
combine = "stack"
protocol = { kind = "balanced", draws = 1, folds = 2 }
extractor = [{ name = "mutation-count" }, { name = "closeness" }]
embedding = { hops = 1, steps = 0 }
baselines = { features = ["scores", "degree"] }
classifier = [
    { plugin = "boosting", grid = [], settings = { rounds = 5, min_leaf = 2 }, least_share = 0.05 },
    { plugin = "c45", grid = [], least_share = 0.05 },
    { plugin = "decorate", grid = [], settings = { size = 2 }, least_share = 0.05 },
    { plugin = "forest", grid = [], settings = { trees = 5 }, least_share = 0.05 },
    { plugin = "knn", grid = [], least_share = 0.05 },
    { plugin = "logistic", grid = [], least_share = 0.05 },
    { plugin = "naive-bayes", grid = [], least_share = 0.05 },
    { plugin = "smo", grid = [], least_share = 0.05 },
    { plugin = "svm", grid = [], least_share = 0.05 },
]
TOML
rank() { "$program" rank --no-data --network network.tsv --scores scores.tsv --labels labels.txt "$@" >/dev/null; }
# Packs a folder with the scores that the models of a run in it give. The page is mostly its chart libraries.
pack() {
    "$program" apply "$2" --features "$2/features.parquet" --out expected.tsv
    tar --exclude=report.html --owner=0 --group=0 --numeric-owner --sort=name -c "$1" expected.tsv |
        gzip -9n >"$fixtures/$1.tar.gz"
}

rank --recipe stacked.toml --maf cohort.maf --out run
pack run run

"$program" serve --store store --listen 127.0.0.1:0 2>server.log &
until grep -q 'listening on' server.log; do sleep 0.1; done
rank --recipe mean.toml --server "$(grep -o -m 1 'http://[0-9.:]*' server.log)" --detach
until compgen -G 'store/runs/*/ended' >/dev/null; do sleep 0.1; done
kill $!
wait
pack store store/runs/*/results
