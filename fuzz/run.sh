#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]. Fuzzes each target, or all, for so long. Needs `cargo install cargo-fuzz`.
set -euo pipefail
cd "$(dirname "$0")"

seconds=$1
shift
(($#)) || set -- decomposition model pack page paper tiff tracer ufo
for target; do
    mkdir -p "corpus/$target"
    # Only one target needs Burn, which is slow to build.
    features=$([[ $target != model ]] || echo model)
    cargo fuzz run --fuzz-dir . --sanitizer none --codegen-units 16 --features "$features" "$target" \
        "corpus/$target" "seeds/$target" -- -max_total_time="$seconds" -timeout=60
done
