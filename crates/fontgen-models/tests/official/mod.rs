//! Official checkpoints whose weights a formula defines.

use fontgen_data::Decomposition;

pub(crate) const LF_FONT: &str = include_str!("../parity/lf-font.tensors.tsv");
pub(crate) const DG_FONT: &str = include_str!("../parity/dg-font.tensors.tsv");

pub(crate) type Entry = (String, Vec<usize>, Vec<f32>);

/// SplitMix64 of the tensor's id and the element's position, from -1 to 1.
fn noise(id: u64, index: u64) -> f64 {
    let z = (id << 32).wrapping_add(index).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((z ^ (z >> 31)) >> 40) as f64 / f64::from(1 << 23) - 1.0
}

/// The tensors of the networks in `keys`, each under its key. `resize` changes the length of each axis.
pub(crate) fn tensors(table: &str, keys: &[(&str, &str)], resize: impl Fn(usize) -> usize) -> Vec<Entry> {
    let entry = |line: &str| {
        let [id, network, name, shape, offset, scale] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let (_, key) = keys.iter().find(|(letter, _)| *letter == network)?;
        let shape = Vec::from_iter(shape.split('x').map(|size| resize(size.parse().unwrap())));
        let (id, [offset, scale]) =
            (id.parse().unwrap(), [offset, scale].map(|text| text.parse::<f64>().unwrap()));
        let values = (0..shape.iter().product::<usize>() as u64)
            .map(|index| (offset + scale * noise(id, index)) as f32);
        Some((format!("{key}{name}"), shape, values.collect()))
    };
    table.lines().skip(1).filter_map(entry).collect()
}

/// A table in the standalone release's form.
pub(crate) fn table(json: &str) -> Decomposition {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json).unwrap();
    Decomposition::read(file.path(), None).unwrap()
}
