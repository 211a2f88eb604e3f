//! Turns checkpoints of the official releases into models.
//!
//! Importing is strict: a network's tensors must all be there, with the right shapes and no others.
//! An imported model remembers how its release draws glyphs: see [`Model::framing`].

mod checkpoint;
mod dg_font;
mod lf_font;
mod state_dict;

pub use checkpoint::Checkpoint;
pub(crate) use state_dict::Names;

use crate::cf_font::{Basis, CfFont, Fusion};
use crate::{Device, Model, ModelError};
use fontgen_data::{CharSet, DataError, Decomposition, Face, Framing, StoredFont};
use std::path::{Path, PathBuf};

/// A checkpoint, and what its release keeps outside it.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The PyTorch file.
    pub checkpoint: PathBuf,
    /// The glyphs' width and height in training. `None` is the release's own: 128 for LF-Font, else 80.
    pub size: Option<usize>,
    /// LF-Font: the table that it was trained with, as [`Decomposition::read`] takes it.
    pub decomposition: Option<PathBuf>,
    /// LF-Font: that table's primals.
    pub primals: Option<PathBuf>,
    /// DG-Font and CF-Font: the font size in pixels that the training glyphs were drawn at. CF-Font's is
    /// 50 unless given.
    pub em: Option<f32>,
    /// What makes it CF-Font, whose checkpoints are DG-Font's.
    pub fusion: Option<FusionInputs>,
}

/// What CF-Font needs beside its last checkpoint.
#[derive(Clone, Debug)]
pub struct FusionInputs {
    /// The checkpoint that the basis was chosen with.
    pub first_stage: PathBuf,
    /// The basis fonts' files.
    pub basis: Vec<PathBuf>,
    /// The characters of them that the model will carry.
    pub characters: CharSet,
}

impl Job {
    /// Every file that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let fusion = self.fusion.iter().flat_map(|fusion| fusion.basis.iter().chain([&fusion.first_stage]));
        [&self.checkpoint]
            .into_iter()
            .chain(&self.decomposition)
            .chain(&self.primals)
            .chain(fusion)
            .map(PathBuf::as_path)
    }

    /// The model, with the averaged weights where the checkpoint has them.
    pub fn import(&self, device: &Device) -> Result<Model, ModelError> {
        let checkpoint = Checkpoint::read(&self.checkpoint)?;
        if checkpoint.is_lf_font() {
            self.lf_font(&checkpoint, device)
        } else {
            self.dg_or_cf_font(&checkpoint, device)
        }
    }

    fn lf_font(&self, checkpoint: &Checkpoint, device: &Device) -> Result<Model, ModelError> {
        if self.em.is_some() || self.fusion.is_some() {
            return Err(checkpoint.refused("it is LF-Font's, which takes neither `--em` nor `--basis`"));
        }
        let table = self.decomposition.as_deref().ok_or_else(|| {
            checkpoint.refused("it knows components only by number. Give its table with `--decomposition`")
        })?;
        let table = Decomposition::read(table, self.primals.as_deref())?;
        checkpoint.lf_font(table, self.size.unwrap_or(128), device).map(Model::LfFont)
    }

    fn dg_or_cf_font(&self, checkpoint: &Checkpoint, device: &Device) -> Result<Model, ModelError> {
        let size = self.size.unwrap_or(80);
        let mut network = checkpoint.dg_font(size, device)?;
        if self.decomposition.is_some() {
            return Err(checkpoint.refused("it is DG-Font's or CF-Font's, which take no `--decomposition`"));
        }
        let em = self.em.or(self.fusion.is_some().then_some(50.0)).ok_or_else(|| {
            checkpoint
                .refused("it does not say how large its glyphs were drawn. Give that font size with `--em`")
        })?;
        ModelError::check_range("em", em, size as f32 / 8.0..=size as f32)?;
        let em = em / size as f32;

        let Some(FusionInputs { first_stage, basis, characters }) = &self.fusion else {
            network.framing = Framing::DgFont { em };
            return Ok(Model::DgFont(network));
        };
        network.framing = Framing::CfFont { em };
        let first = Checkpoint::read(first_stage)?;
        let first_network = first.dg_font(size, device)?;
        if first_network.config() != network.config() {
            return Err(first.refused("its networks have other sizes than the last stage's"));
        }
        let characters = Vec::from_iter(characters.iter().copied());
        let fonts = basis.iter().map(|path| basis_font(path, network.framing, &characters, size));
        let basis = Basis::carried(fonts.collect::<Result<_, _>>()?);
        CfFont::new(network, first_network.generator.encoder, basis, Fusion::default()).map(Model::CfFont)
    }
}

fn basis_font(
    path: &Path,
    framing: Framing,
    characters: &[char],
    size: usize,
) -> Result<StoredFont, DataError> {
    let font = Face::open(path)?.framed(framing).and_then(|face| StoredFont::render(&face, characters, size));
    let font = font.map_err(|source| DataError::Font { path: path.to_owned(), source })?;
    if font.is_empty() { Err(DataError::EmptyPack { path: path.to_owned() }) } else { Ok(font) }
}
