#!/usr/bin/env bash
# Lints the workspace with the `tch` and `wgpu` features, and tests both backends, on LibTorch's CPU and on Mesa's software
# Vulkan driver. Needs Linux, a C++ compiler and micromamba, which installs both from conda-forge.
#
#     tools/check_backends.sh [lint] [tch] [wgpu]      (default: all three)
set -euo pipefail
cd "$(dirname "$0")/.."

prefix="$PWD/target/conda"
if [ ! -f "$prefix/lib/libtorch_cpu.so" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
        'libtorch=2.9.*=cpu*' mesa-lavapipe libvulkan-loader
fi
export LIBTORCH="$prefix" LIBTORCH_BYPASS_VERSION_CHECK=1 CXXFLAGS=-O0
export VK_DRIVER_FILES="$(echo "$prefix"/share/vulkan/icd.d/lvp_icd.*.json)" RUST_LIB_BACKTRACE=0
# Only the tests see these libraries: the compiler must keep its own.
host=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
export "CARGO_TARGET_${host}_RUNNER=env LD_LIBRARY_PATH=$prefix/lib"

options=(--locked --profile backends --package fontgen-cli --package fontgen-models --package fontgen-ops
    --features fontgen-cli/tch,fontgen-ops/wgpu-untuned)
for check in ${@:-lint tch wgpu}; do
    case "$check" in
    lint)
        all=(--locked --workspace --features fontgen-cli/tch,fontgen-cli/wgpu)
        cargo clippy "${all[@]}" --all-targets -- -D warnings
        RUSTDOCFLAGS="-D warnings" cargo doc "${all[@]}" --no-deps
        ;;
    tch)
        cargo test "${options[@]}" --test backends tch::
        FONTGEN_TEST_DEVICE=tch cargo test "${options[@]}" --test parity
        ;;
    wgpu) cargo test "${options[@]}" --test backends wgpu:: ;;
    *) echo "no check is called $check: choose lint, tch or wgpu" >&2 && exit 2 ;;
    esac
done
