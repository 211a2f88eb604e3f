use crate::console::Console;
use fontgen_data::{CharSet, DataError, Face, NamedSet, Pack, Split};
use fontgen_eval::vision::Classifier;
use fontgen_models::lf_font::StyleScope;
use fontgen_models::{Device, Model, ModelError, TensorFileError};
use fontgen_train::Checkpoint;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Describe a font, model, checkpoint, classifier or dataset pack
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fontgen info hand.ttf")]
pub(crate) struct Arguments {
    /// The file (font.ttc#2 picks a face)
    file: PathBuf,
}

pub(crate) fn run(Arguments { file }: Arguments, console: &Console) -> crate::Result {
    let mut start = Vec::new();
    if let Ok(opened) = File::open(&file) {
        opened.take(10).read_to_end(&mut start).map_err(DataError::reading(&file))?;
    }
    let lines = if start.starts_with(Pack::MAGIC) {
        pack(&Pack::open(&file)?)
    } else if start.ends_with(b"\0\0{\"") {
        tensors(&file)?
    } else {
        font(&Face::open(&file)?)?
    };
    console.result(lines.join("\n"));
    Ok(())
}

fn pack(pack: &Pack) -> Vec<String> {
    let mut lines = vec![format!("dataset pack, {} px", pack.size())];
    for (split, name) in [(Split::Train, "train"), (Split::Test, "test")] {
        let fonts = Vec::from_iter(pack.fonts().iter().filter(|font| font.split == split));
        let designs = BTreeSet::from_iter(fonts.iter().map(|font| font.design.as_str()));
        let glyphs: usize = fonts.iter().map(|font| font.characters.len()).sum();
        lines.push(format!("{name}: {glyphs} glyphs, {} fonts, {} designs", fonts.len(), designs.len()));
        lines.extend(
            fonts
                .iter()
                .map(|font| format!("  {}: {}, {} glyphs", font.design, font.name, font.characters.len())),
        );
    }
    lines
}

pub(super) fn summary(model: &Model) -> String {
    let phase = match model {
        Model::LfFont(network)
            if !network.is_factorised() && network.ablation().style == StyleScope::Localised =>
        {
            ", first phase"
        }
        Model::WarpFont(network) if network.is_second_phase() => ", second phase",
        _ => "",
    };
    format!("{} model, {} px, {} parameters{phase}", model.method(), model.size(), model.weights().count())
}

fn tensors(file: &Path) -> Result<Vec<String>, ModelError> {
    match Model::load(file, &Device::flex()) {
        Ok(model) => {
            let basis = model.basis().map(|basis| format!("basis: {}", basis.names().join(", ")));
            Ok([summary(&model)].into_iter().chain(basis).chain([format!("{:#}", model.config())]).collect())
        }
        Err(ModelError::File { source: TensorFileError::OtherKind { found, .. }, .. })
            if found == "classifier" =>
        {
            let classes = Classifier::load(file, &Device::flex())?.labels.classes.len();
            Ok(vec![format!("classifier of {classes} classes")])
        }
        Err(ModelError::File { source: TensorFileError::OtherKind { .. }, .. }) => {
            let (Checkpoint { method, step, config, .. }, _) = Checkpoint::load(file, &Device::flex())?;
            Ok(vec![format!("{method} checkpoint after step {step}"), format!("{config:#}")])
        }
        Err(error) => Err(error),
    }
}

fn font(face: &Face) -> Result<Vec<String>, DataError> {
    let drawn: CharSet = face.characters()?;
    let mut lines = vec![format!("font \"{}\", {} characters with outlines", face.name(), drawn.len())];
    lines.extend(face.instance().map(|instance| format!("variable, drawn at {instance}")));
    for (name, set) in NamedSet::ALL {
        let all = set.characters();
        lines.push(format!("  {name}: {} of {}", all.intersection(&drawn).count(), all.len()));
    }
    lines.extend(face.copyright().into_iter().chain(face.licence()));
    Ok(lines)
}
