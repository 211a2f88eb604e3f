#!/usr/bin/env bash
# Trains the bundled model anew, and goes on where it was stopped. Needs `fontgen` on the PATH.
# Options, such as --device, are passed to `fontgen train`.
set -euo pipefail
cd "$(dirname "$0")/.."

# Arguments: the run's name, its characters, and options.
phase() {
    local pack=data/$1.pack
    [[ -f $pack ]] || fontgen dataset data/corpus --chars "$2" -o "$pack"
    fontgen train warp-font --data "$pack" --config "corpus/$1.toml" -o "runs/$1" "${@:3}"
}

tools/fetch_corpus.py
phase bundled gb2312,ks2350 "$@"
phase bundled-second gb2312,ks2350,kana --init runs/bundled/model.safetensors "$@"
cp runs/bundled-second/model.safetensors assets/fontgen-assets/warp-font.safetensors
