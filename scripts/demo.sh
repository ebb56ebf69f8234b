#!/usr/bin/env bash
# From a simulated study to a result table, a shortlist and a report: demo.sh HGCN FOLDER
set -euo pipefail
hgcn=$1
out=$2

show() {
  printf '\n$ hgcn %s\n' "$*"
  "$hgcn" "$@"
}

echo "The data below are simulated. They show how hgcn works, and nothing about biology."
show simulate --out "$out/study"
show evaluate "$out/study/config.yaml" --out "$out"
show train "$out/study/config.yaml" --out "$out/model.safetensors"
show predict "$out/model.safetensors" --for SIM001 --top 10 --out "$out/shortlist.tsv"
cat "$out/shortlist.tsv"
show explain "$out/model.safetensors" SIM001 "$(sed -n 2p "$out/shortlist.tsv" | cut -f 2)" --top 3
printf '\nThe report on these simulated data is %s/report.html.\n' "$out"
