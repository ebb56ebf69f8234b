#!/usr/bin/env bash
# Checks the format and lint of all code: lint.sh TOOLS_PREFIX ENV_PREFIX
set -euo pipefail
tools=$1/bin
env=$2

sources() { git ls-files -z --cached --others --exclude-standard "$@"; }

# The units that the build compiles, and the sources that are in none of them.
units() {
  local unity
  mapfile -t unity < <(sed -n 's/^ *"file": "\(.*\/Unity\/.*\)",\?$/\1/p' build/compile_commands.json)
  # clang cannot parse ops/cuda without a CUDA build of Torch.
  sources '*.cpp' ':!libhgcn/src/ops/cuda' | while IFS= read -r -d '' file; do
    grep -qF "/$file\"" /dev/null "${unity[@]}" || echo "$file"
  done | cat <(printf '%s\n' "${unity[@]}") - | grep .
}

sources '*.cpp' '*.hpp' | xargs -0 "$tools/clang-format" --dry-run --Werror
"$tools/ruff" format --check
"$tools/ruff" check

# clang has to read the same standard library as the environment's g++.
target=$("$env/bin/g++" -dumpmachine)
units | xargs -d '\n' -n 1 -P "$(nproc)" "$tools/clang-tidy" -p build --config-file .clang-tidy --quiet \
  --extra-arg=--target="$target" --extra-arg=--gcc-toolchain="$env" \
  --extra-arg=--sysroot="$env/$target/sysroot" --extra-arg=-Wno-unused-command-line-argument \
  --extra-arg=-idirafter"$env/include" --extra-arg=-fno-caret-diagnostics \
  --extra-arg=-I"$PWD/tests" --extra-arg=-I"$PWD/libhgcn/src"
echo "Format and lint are clean."
