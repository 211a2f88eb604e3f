//! Model files are strict, and the same network always gives the same bytes.

use fontgen_data::{Decomposition, Glyph, StoredFont};
use fontgen_models::cf_font::{Basis, CfFont, Fusion};
use fontgen_models::dg_font::DgFontConfig;
use fontgen_models::lf_font::LfFontConfig;
use fontgen_models::warp_font::WarpFontConfig;
use fontgen_models::{Device, Model, ModelError, Pair};
use safetensors::{SafeTensors, tensor::TensorView};
use std::collections::BTreeMap;

fn tiny_config() -> WarpFontConfig {
    WarpFontConfig {
        size: 32,
        style_dims: 4,
        field_channels: 4,
        field_blocks: 1,
        fine_channels: 4,
        coarse_channels: 4,
        coarse_blocks: 1,
        ..WarpFontConfig::default()
    }
}

fn bytes_of(model: &Model) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    model.save(&folder.path().join("model")).unwrap();
    std::fs::read(folder.path().join("model")).unwrap()
}

fn tiny(seed: u64) -> Model {
    Model::WarpFont(tiny_config().init(seed, &Device::flex()).unwrap())
}

fn load(bytes: &[u8]) -> Result<Model, ModelError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Model::load(file.path(), &Device::flex())
}

/// Why a model is refused after `edit` has changed its header and tensors.
fn refusal(edit: impl FnOnce(&mut String, &mut BTreeMap<String, TensorView>)) -> String {
    refusal_of(&tiny(0), edit)
}

fn refusal_of(model: &Model, edit: impl FnOnce(&mut String, &mut BTreeMap<String, TensorView>)) -> String {
    let bytes = bytes_of(model);
    let mut header =
        SafeTensors::read_metadata(&bytes).unwrap().1.metadata().as_ref().unwrap()["fontgen"].clone();
    let mut tensors = BTreeMap::from_iter(SafeTensors::deserialize(&bytes).unwrap().tensors());
    edit(&mut header, &mut tensors);
    load(&safetensors::serialize(tensors, Some([("fontgen".to_owned(), header)].into())).unwrap())
        .unwrap_err()
        .to_string()
}

#[test]
fn the_seed_decides_the_bytes_and_they_survive_loading() {
    let bytes = bytes_of(&tiny(1));
    assert_eq!(bytes, bytes_of(&tiny(1)));
    assert_ne!(bytes, bytes_of(&tiny(2)));
    assert_eq!(bytes, bytes_of(&load(&bytes).unwrap()));
}

#[test]
fn missing_extra_and_misshapen_tensors_are_named() {
    let message = refusal(|_, tensors| {
        let bias = tensors.remove("renderer.head.bias").unwrap();
        tensors.insert("stray".into(), bias.clone());
        tensors.insert("prior.head.bias".into(), bias);
    });
    for fault in ["renderer.head.bias is missing", "stray is extra", "prior.head.bias is [4], not [2]"] {
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn values_that_are_not_finite_floats_are_named() {
    for dtype in [safetensors::Dtype::F32, safetensors::Dtype::I32] {
        let bad = TensorView::new(dtype, vec![2], &[0xFF; 8]).unwrap();
        assert!(
            refusal(|_, tensors| drop(tensors.insert("prior.head.bias".into(), bad)))
                .contains("prior.head.bias")
        );
    }
}

#[test]
fn a_header_from_the_future_or_out_of_bounds_is_refused() {
    let with = |old: &str, new: &str| refusal(|header, _| *header = header.replace(old, new));
    assert!(with(r#""format":1"#, r#""format":2"#).contains("format 2, which is newer"));
    assert!(with("warp-font", "new-font").contains("new-font"));
    assert!(with(r#""kind":"model""#, r#""kind":"checkpoint""#).contains("a checkpoint, not a model"));
    assert!(with(r#""field_channels":4"#, r#""field_channels":4000000"#).contains("field_channels"));
    assert!(with(r#""field_channels":4"#, r#""field_channels":512"#).contains("do not fit"));
}

#[test]
fn the_papers_files_are_as_strict_about_their_tables_and_bases() {
    let device = Device::flex();
    let lf_font = LfFontConfig { channels: 1, style_channels: 1, ..LfFontConfig::default() };
    let lf_font =
        Model::LfFont(lf_font.init(Decomposition::built_in(), 0, &device).unwrap().with_new_factors(1));
    let network = DgFontConfig { size: 32, channels: 1, style_channels: 1, ..DgFontConfig::default() }
        .init(0, &device)
        .unwrap();
    let basis =
        Basis::carried(vec![StoredFont::new("Own".into(), 32, &[('永', Glyph::new(32, vec![9; 1024]))])]);
    let cf_font = Model::CfFont(
        CfFont::new(network.clone(), network.generator.encoder, basis, Fusion::default()).unwrap(),
    );

    for (model, weight, table) in
        [(&lf_font, "factors.style.0.w", "decomposition"), (&cf_font, "gauge.layers.0.bias", "basis.0")]
    {
        assert_eq!(bytes_of(model), bytes_of(&load(&bytes_of(model)).unwrap()));
        for name in [weight, table] {
            assert!(
                refusal_of(model, |_, tensors| drop(tensors.remove(name)))
                    .contains(&format!("{name} is missing"))
            );
        }
        let junk = TensorView::new(safetensors::Dtype::U8, vec![9], &[1; 9]).unwrap();
        for (name, fault) in [(table, "damaged"), ("stray", "extra")] {
            let message = refusal_of(model, |_, tensors| drop(tensors.insert(name.into(), junk.clone())));
            assert!(message.contains(&format!("{name} is {fault}")), "{message}");
        }
    }
    let headers = [
        (&lf_font, r#""factorised":true"#, r#""factorised":false"#, "factors.style.0.w is extra"),
        (&cf_font, r#""carries_basis":true"#, r#""carries_basis":false"#, "basis fonts (Own)"),
        (&cf_font, r#""temperature":0.01"#, r#""temperature":0"#, "temperature"),
        (&cf_font, r#""rule":"fontgen""#, r#""rule":"cf-font","em":0"#, "`em`"),
    ];
    for (model, old, new, fault) in headers {
        let message = refusal_of(model, |header, _| *header = header.replace(old, new));
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn a_cut_file_is_refused() {
    let bytes = bytes_of(&tiny(0));
    for length in [0, 7, 100, bytes.len() / 2, bytes.len() - 1] {
        assert!(load(&bytes[..length]).unwrap_err().to_string().contains("not a whole fontgen model"));
    }
}

#[test]
fn glyphs_of_another_size_and_no_references_are_refused() {
    let pair = |side: usize| {
        let glyph = Glyph::new(side, vec![0; side * side]);
        Pair { character: '永', source: glyph.clone(), target: glyph }
    };
    assert!(tiny(0).style(&[pair(32)]).is_ok());
    assert!(matches!(tiny(0).style(&[pair(48)]), Err(ModelError::GlyphSize { model: 32, glyph: 48 })));
    assert!(matches!(tiny(0).style(&[]), Err(ModelError::NoReferences)));
}
