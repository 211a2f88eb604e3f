#!/usr/bin/env bash
# Uses the last commit as a stranger would, outside the checkout: installs fontgen from git and from its
# packaged crates, and builds a program on each layer alone. Set CARGO_TARGET_DIR to keep the builds.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target}
cd "$scratch"

# With an empty home, in a folder that holds only the references.
makes_a_font() {
    mkdir "$1/empty"
    cp -r clone/examples/references/hand "$1/empty"
    (cd "$1/empty" && env -i HOME="$PWD" ../bin/fontgen generate hand --text 你好 --adapt-steps 5 -o hand.ttf)
    "$1/bin/fontgen" info "$1/empty/hand.ttf" | grep "17 characters"
}

git clone --quiet "$repository" clone
cargo install --quiet --locked --git "file://$repository" --root from-git fontgen-cli
makes_a_font from-git

(cd clone && cargo package --quiet --locked --no-verify --workspace --exclude fontgen-workspace)
mkdir crates .cargo
echo '[patch.crates-io]' >.cargo/config.toml
for name in $(basename -a clone/{assets,crates}/*/); do
    archive=$(ls -t "$CARGO_TARGET_DIR/package/$name"-[0-9]*.crate | head -n 1)
    wc -c "$archive"
    (($(wc -c <"$archive") < 10000000))
    mkdir "crates/$name"
    tar -xzf "$archive" -C "crates/$name" --strip-components 1
    ls "crates/$name"/{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
    # Stands in for the registry.
    [[ $name == fontgen-cli ]] || echo "$name = { path = 'crates/$name' }" >>.cargo/config.toml
done
# The archive's lock file names the registry's copies of our crates.
cargo update --quiet --workspace --manifest-path crates/fontgen-cli/Cargo.toml
cargo install --quiet --locked --path crates/fontgen-cli --root from-archives
makes_a_font from-archives

# Arguments: a crate, a pattern of the crates that it must not pull in, and the body of a program.
stands_alone() {
    cargo new --quiet --vcs none "uses-$1"
    echo "$1 = '*'" >>"uses-$1/Cargo.toml"
    echo "fn main() -> Result<(), Box<dyn std::error::Error>> { $3 Ok(()) }" >"uses-$1/src/main.rs"
    (cd "uses-$1" && cargo run --quiet && cargo tree --quiet --prefix none >tree)
    if grep -E "^($2)" "uses-$1/tree"; then exit 1; fi
    echo "$1 stands alone"
}

above='fontgen-(train|eval|cli|scan|pipeline)|clap'
stands_alone fontgen-data "$above|fontgen-(engine|export)|burn" '
    assert_eq!(fontgen_data::Glyph::new(2, vec![255; 4]).resized(8).ink(), [255; 64]);'
stands_alone fontgen-export "$above|fontgen-engine|burn" '
    assert!(fontgen_export::Font::new(fontgen_export::FamilyName::new("Empty")?).to_ttf()?.len() > 100);'
stands_alone fontgen-parts "$above|fontgen-(engine|export)|burn" '
    assert!(fontgen_parts::Guide::new(char::from_u32(0x6C60).unwrap(), Default::default()).is_some());'
stands_alone fontgen-models "$above|fontgen-(engine|export)" '
    use fontgen_models::{Device, Model, Pair, Sample, bundled_sources};
    let model = Model::bundled(&Device::flex());
    let (character, sources) = (char::from_u32(0x6C38).unwrap(), bundled_sources());
    let glyph = sources.0[0].render(&[character], model.size())?.remove(0).unwrap().glyph;
    let style = model.style(&[Pair { character, source: glyph.clone(), target: glyph.clone() }])?;
    assert!(style.draw(&[Sample { character, glyph }])?[0].bounds().is_some());'
stands_alone fontgen-engine "$above" '
    use fontgen_engine::{Catalog, Device, Engine};
    assert!(Engine::bundled(Catalog::bundled(), &Device::flex()).catalog().get("kai").is_some());'
