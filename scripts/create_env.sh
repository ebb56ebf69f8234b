#!/usr/bin/env bash
# Creates a conda environment without root: create_env.sh ENVIRONMENT.yml PREFIX
set -euo pipefail
file=$1
prefix=$2

for tool in micromamba mamba conda; do
  if command -v "$tool" > /dev/null; then
    echo "Creating $prefix with $tool" >&2
    exec "$tool" env create --yes --prefix "$prefix" --file "$file"
  fi
done

echo "Creating $prefix with py-rattler, as no conda tool is installed" >&2
packages=$(mktemp -d)
trap 'rm -rf "$packages"' EXIT
python3 -m pip install --quiet --target "$packages" py-rattler pyyaml
PYTHONPATH=$packages python3 "$(dirname "$0")/create_env.py" "$file" "$prefix"
