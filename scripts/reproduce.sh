#!/usr/bin/env bash
# Runs the experiments in configs/paper. An interrupted run resumes where it stopped.
# Usage: reproduce.sh COMMAND DATA OUT [ARGUMENT...]; further arguments go to each run.
set -euo pipefail

hgcn=$1 data=$2 out=$3
shift 3
configs=$(dirname "$0")/../configs/paper

for folder in hgcnmda lncrnasnp mesh; do
  if [[ ! -d $data/$folder ]]; then
    echo "$data/$folder is missing: run 'make data', or name the data folder with DATA=" >&2
    exit 2
  fi
done

case_studies() {
  "$hgcn" train "$@" --out "$results/model.safetensors"
  for disease in Osteosarcoma "Polycystic Ovary Syndrome"; do
    "$hgcn" predict "$results/model.safetensors" --for "$disease" --top 10
  done
}

for config in "$configs"/*.yaml; do
  name=$(basename "$config" .yaml)
  results=$out/$name
  mkdir -p "$results"
  printf '\n== %s\n' "$name"
  case $name in
    hgcnmda-case-studies) case_studies "$config" --data "$data/hgcnmda" "$@" ;;
    hgcnmda*) "$hgcn" evaluate "$config" --data "$data/hgcnmda" --out "$results" "$@" ;;
    *) "$hgcn" evaluate "$config" --data "$data/lncrnasnp" --out "$results" "$@" ;;
  esac | tee "$results/table.txt"
done
