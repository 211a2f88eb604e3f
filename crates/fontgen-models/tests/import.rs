//! Importing takes every naming scheme, is strict, and keeps how a release draws its glyphs.

mod official;

use fontgen_data::Framing;
use fontgen_models::import::{FusionInputs, ImportJob, WeightFile};
use fontgen_models::nn::Weights;
use fontgen_models::{Device, Model, ModelError};
use official::{DG_FONT, Entry, LF_FONT, table, tensors};
use std::fs;
use std::path::{Path, PathBuf};

const TABLE: &str = r#"{"6C38": [0, 370], "5B57": [5]}"#;

/// The widths of `tools/make_checkpoints.py`.
fn lf_tensors(key: &str) -> Vec<Entry> {
    tensors(LF_FONT, &[("G", key)], |size| {
        if size >= 8 && size.is_power_of_two() { size.div_ceil(32) } else { size }
    })
}

fn dg_tensors(generator: &str, style_encoder: &str) -> Vec<Entry> {
    tensors(
        DG_FONT,
        &[("G", generator), ("C", style_encoder)],
        |size| if size % 64 == 0 { size / 64 } else { size },
    )
}

fn lf_font(tensors: Vec<Entry>) -> Result<Model, ModelError> {
    WeightFile::from_tensors(tensors).lf_font(table(TABLE), 128, &Device::flex()).map(Model::LfFont)
}

fn dg_font(tensors: Vec<Entry>) -> Result<Model, ModelError> {
    WeightFile::from_tensors(tensors).dg_font(80, &Device::flex()).map(Model::DgFont)
}

fn fingerprint(model: Result<Model, ModelError>) -> u32 {
    model.unwrap().weights().fingerprint()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn lf_job(folder: &Path) -> ImportJob {
    fs::write(folder.join("table.json"), TABLE).unwrap();
    ImportJob {
        checkpoint: fixture("tests/official/lf-font.pth"),
        decomposition: Some(folder.join("table.json")),
        ..ImportJob::default()
    }
}

fn dg_job() -> ImportJob {
    ImportJob { checkpoint: fixture("tests/official/dg-font.ckpt"), em: Some(60.0), ..ImportJob::default() }
}

fn cf_job() -> ImportJob {
    let basis = ["bars.ttf", "flawed-and-bars.ttc"]
        .map(|font| fixture("../fontgen-data/tests/fonts").join(font))
        .into();
    let fusion = FusionInputs { first_stage: dg_job().checkpoint, basis, characters: ['二', '甲'].into() };
    ImportJob { em: None, fusion: Some(fusion), ..dg_job() }
}

#[test]
fn files_that_pytorch_wrote_give_their_averaged_weights() {
    let (folder, device) = (tempfile::tempdir().unwrap(), Device::flex());
    assert_eq!(
        fingerprint(lf_job(folder.path()).import(&device)),
        fingerprint(lf_font(lf_tensors("generator.")))
    );
    let in_memory = dg_font(dg_tensors("G_state_dict.", "C_state_dict."));
    assert_eq!(fingerprint(dg_job().import(&device)), fingerprint(in_memory));
}

#[test]
fn a_model_file_keeps_the_framing_the_table_and_the_basis() {
    let (folder, device) = (tempfile::tempdir().unwrap(), Device::flex());
    let cases = [
        (lf_job(folder.path()), Framing::LfFont),
        (dg_job(), Framing::DgFont { em: 0.75 }),
        (cf_job(), Framing::CfFont { em: 0.625 }),
    ];
    for (job, framing) in cases {
        let (imported, path) = (job.import(&device).unwrap(), folder.path().join("model"));
        imported.save(&path).unwrap();
        let loaded = Model::load(&path, &device).unwrap();
        assert_eq!(
            (loaded.framing(), loaded.weights().fingerprint()),
            (framing, imported.weights().fingerprint())
        );
        if let Model::LfFont(network) = &loaded {
            assert_eq!(*network.decomposition(), table(TABLE));
        }
        if let Some(basis) = loaded.basis() {
            assert_eq!(basis.carried_fonts(), imported.basis().unwrap().carried_fonts());
            assert_eq!(
                Vec::from_iter(basis.carried_fonts().iter().map(|font| font.glyph('甲').is_some())),
                [false, true]
            );
        }
    }
}

#[test]
fn every_naming_scheme_of_lf_font_gives_the_same_weights() {
    let unified = |(name, shape, values): Entry| {
        let renames = [
            ("component_encoder.body", "comp_enc.layers"),
            ("content_encoder", "content_enc"),
            ("skip_emb_style", "style_emb_blocks.skip"),
            ("skip_emb_comp", "comp_emb_blocks.skip"),
            ("emb_style", "style_emb_blocks.last"),
            ("emb_comp", "comp_emb_blocks.last"),
        ];
        let name = renames.iter().fold(name, |name, (old, new)| name.replace(old, new));
        let head = |name: String, n| {
            name.replace(&format!("component_encoder.head.{n}"), &format!("comp_enc.layers.{}", n + 6))
        };
        ((0..6).fold(name, head), shape, values)
    };
    let expected = fingerprint(lf_font(lf_tensors("generator_ema.")));
    for key in ["generator_ema.", "generator.", "", "generator.module."] {
        assert_eq!(fingerprint(lf_font(lf_tensors(key))), expected, "{key}");
        assert_eq!(
            fingerprint(lf_font(lf_tensors(key).into_iter().map(unified).collect())),
            expected,
            "{key}"
        );
    }
}

#[test]
fn a_file_without_factors_is_of_the_first_phase() {
    let without = |dropped: &str| {
        lf_font(lf_tensors("").into_iter().filter(|(name, ..)| !name.contains(dropped)).collect())
    };
    let Ok(Model::LfFont(network)) = without("emb_") else { panic!("it should import") };
    assert!(!network.is_factorised() && Weights::of(&network).part("factors").count() == 0);
    assert!(without("skip_emb_comp").unwrap_err().to_string().contains("skip_emb_comp.w is missing"));
}

#[test]
fn missing_extra_misshapen_and_diverged_tensors_are_named() {
    let mut tensors = dg_tensors("G_state_dict.", "C_state_dict.");
    tensors.retain(|(name, ..)| !name.ends_with("cnt_encoder.dcn3.bias"));
    tensors.push(("G_state_dict.decoder.dcn_3.weight".into(), vec![1], vec![0.0]));
    tensors.push(("G_state_dict.decoder.dcn_2.weight".into(), vec![4, 2, 3, 3], vec![0.0; 72]));
    tensors.push(("G_state_dict.decoder.dcn.bias".into(), vec![1], vec![f32::NAN]));
    let message = dg_font(tensors).unwrap_err().to_string();
    let faults = [
        "cnt_encoder.dcn3.bias is missing",
        "decoder.dcn_3.weight is extra",
        "decoder.dcn_2.weight is [4, 2, 3, 3], not [2, 2, 3, 3]",
        "decoder.dcn.bias does not hold finite numbers",
    ];
    assert!(faults.iter().all(|fault| message.contains(fault)), "{message}");
}

#[test]
fn what_a_checkpoint_does_not_say_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let (lf_job, other) = (lf_job(folder.path()), folder.path().join("other.json"));
    fs::write(&other, r#"{"AC00": [0, 66]}"#).unwrap();
    let cases = [
        (ImportJob { decomposition: None, ..lf_job.clone() }, "needs its decomposition table"),
        (
            ImportJob { decomposition: Some(other.clone()), ..lf_job.clone() },
            "371 components, and the table 67",
        ),
        (ImportJob { em: Some(50.0), ..lf_job.clone() }, "neither a font size"),
        (ImportJob { size: Some(100), ..lf_job.clone() }, "a multiple of 16"),
        (ImportJob { em: None, ..dg_job() }, "at which font size"),
        (ImportJob { em: Some(0.6), ..dg_job() }, "`em` must be from 10 to 80"),
        (ImportJob { decomposition: Some(other.clone()), ..dg_job() }, "no decomposition table"),
        (ImportJob { checkpoint: other, ..dg_job() }, "not a whole PyTorch file"),
        (ImportJob { checkpoint: "nowhere.pth".into(), ..dg_job() }, "nowhere.pth: cannot be read"),
    ];
    for (job, cause) in cases {
        let message = job.import(&Device::flex()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_cut_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for job in [lf_job(folder.path()), dg_job()] {
        let (bytes, checkpoint) = (fs::read(&job.checkpoint).unwrap(), folder.path().join("cut"));
        for length in [0, 20, bytes.len() / 3, bytes.len() - 5000] {
            fs::write(&checkpoint, &bytes[..length]).unwrap();
            assert!(
                ImportJob { checkpoint: checkpoint.clone(), ..job.clone() }.import(&Device::flex()).is_err(),
                "{length}"
            );
        }
    }
}
