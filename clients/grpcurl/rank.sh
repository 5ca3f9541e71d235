#!/usr/bin/env bash
# Prints a MAF's drivers.tsv, or the ranking.tsv of a network, scores and labels. It takes four steps (upload, submit,
# watch, download) with grpcurl and jq.
# The server describes its API by reflection, so no proto is needed.
set -euo pipefail
[[ $# -eq 2 || $# -ge 4 ]] || { echo "usage: rank.sh URL MAF, or rank.sh URL NETWORK SCORES LABELS [RECIPE.toml]" >&2; exit 2; }
url=$1 recipe=${5:-/dev/null}

flags=(-d @)
place=${url#*://} && place=${place%/}
# The owner's token is for one address, and another user may listen on the other one that `localhost` stands for.
address=${place/#localhost:/127.0.0.1:}
may_be_plain=${ONCOPROP_ALLOW_PLAINTEXT:-}
if [[ $address =~ ^(127(\.[0-9]+){3}|\[::1\]):[0-9]+$ ]]; then
  may_be_plain=1 own=${XDG_STATE_HOME:-$HOME/.local/state}/oncoprop/tokens/$(uname -n)/$address
  [[ -n ${ONCOPROP_TOKEN:-} || ! -f $own ]] || { ONCOPROP_TOKEN=$(<"$own") && export ONCOPROP_TOKEN; }
fi
if [[ $may_be_plain =~ ^(1|true)$ && $url != https://* ]]; then
  flags+=(-plaintext)
  place=$address
elif [[ $url == http://* ]]; then
  echo "error: $url is not on loopback, so the token and the data would travel unencrypted; use https" >&2
  exit 2
elif [[ -n ${ONCOPROP_TLS_CA:-} ]]; then
  flags+=(-cacert "$ONCOPROP_TLS_CA")
fi
# shellcheck disable=SC2016 # grpcurl expands the variable, which keeps the token out of the process list.
[[ -z ${ONCOPROP_TOKEN:-} ]] || flags+=(-expand-headers -H 'authorization: Bearer ${ONCOPROP_TOKEN}')
call() { grpcurl "${flags[@]}" "$place" "oncoprop.v1.OrchestratorService/$1"; }

# Uploads the file $2 in pieces of 768 KiB, and prints it as an input of the role $1.
upload() {
  base64 <"$2" | tr -d '\n' | fold -w 1048576 | jq -R '{data: .}' | call UploadFile |
    jq --arg role "$1" --arg name "$2" '{$role, $name, fileId}'
}

if [[ $# -eq 2 ]]; then
  wanted=drivers.tsv
  inputs=$(upload maf "$2")
else
  wanted=ranking.tsv
  inputs=$(upload network "$2" && upload scores "$3" && upload labels "$4")
fi
id=$(jq -s --rawfile text "$recipe" --arg name "${5:-}" \
  '{spec: {rank: {recipe: {$name, $text}}, inputs: .}, waits: true}' <<<"$inputs" | call SubmitRun | jq -r .run.id)

# The call ends with the run. A run that failed is an answer, not a failed call.
call WatchRun <<<"{\"runId\": \"$id\"}" |
  jq -s 'last.run | select(.state != "RUN_STATE_SUCCEEDED") | "error: \(.failure.message // .state)\n" | halt_error(1)'

call DownloadResult <<<"{\"runId\": \"$id\", \"name\": \"$wanted\"}" | jq -r .data |
  while read -r piece; do base64 -d <<<"$piece"; done
