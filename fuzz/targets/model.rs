//! Any metadata on the tensors of the stored models. A model that opens must draw.

#![no_main]

use fontgen_data::Glyph;
use fontgen_models::{Device, Model, Pair, Sample};

const FILES: [(&str, &[u8]); 4] = [
    ("warp-font", include_bytes!("../../crates/fontgen-cli/tests/stored/model-1.safetensors")),
    ("lf-font", include_bytes!("../../crates/fontgen-cli/tests/stored/lf-font-model-1.safetensors")),
    ("dg-font", include_bytes!("../../crates/fontgen-cli/tests/stored/dg-font-model-1.safetensors")),
    ("cf-font", include_bytes!("../../crates/fontgen-cli/tests/stored/cf-font-model-1.safetensors")),
];

libfuzzer_sys::fuzz_target!(|metadata: &str| {
    let (_, stored) = FILES.iter().find(|(method, _)| metadata.contains(method)).unwrap_or(&FILES[0]);
    let (length, rest) = stored.split_first_chunk().unwrap();
    let (header, tensors) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut header: serde_json::Value = serde_json::from_slice(header).unwrap();
    header["__metadata__"]["fontgen"] = metadata.into();
    let (header, file) = (header.to_string(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, [&(header.len() as u64).to_le_bytes(), header.as_bytes(), tensors].concat())
        .unwrap();

    let Ok(model) = Model::load(file.path(), &Device::flex()) else { return };
    let (character, glyph) = ('永', Glyph::new(2, vec![0, 255, 255, 0]).resized(model.size()));
    let style = model.style(&[Pair { character, source: glyph.clone(), target: glyph.clone() }]).unwrap();
    if style.obstacle(character).is_none() {
        assert_eq!(style.draw(&[Sample { character, glyph }]).unwrap()[0].side(), model.size());
    }
});
