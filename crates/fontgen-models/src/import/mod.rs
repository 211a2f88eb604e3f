//! Turns checkpoints of the official releases into models.
//!
//! Importing is strict: a network's tensors must all be there, with the right shapes and no others.
//! An imported model remembers how its release draws glyphs: see [`Model::framing`].

mod dg_font;
mod lf_font;
mod state_dict;
mod weight_file;

pub use state_dict::{Names, StateDict};
pub use weight_file::WeightFile;

use crate::cf_font::{Basis, CfFont, Fusion};
use crate::{Device, Model, ModelError};
use fontgen_data::settings::check_range;
use fontgen_data::{CharSet, DataError, Decomposition, Face, Framing, StoredFont};
use std::path::{Path, PathBuf};

/// A checkpoint, and what its release keeps outside it.
#[derive(Clone, Debug, Default)]
pub struct ImportJob {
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
    #[doc(hidden)]
    pub _non_exhaustive: (),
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

/// How an [`ImportJob`] does not suit its checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum ImportFault {
    #[error("it is LF-Font's, which takes neither a font size nor basis fonts")]
    NotForLfFont,
    #[error("it is DG-Font's or CF-Font's, which take no decomposition table")]
    OnlyForLfFont,
    #[error("it knows components only by number, so it needs its decomposition table")]
    NoDecomposition,
    #[error("it does not say at which font size its glyphs were drawn")]
    NoEm,
}

impl ImportJob {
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
        let checkpoint = WeightFile::read(&self.checkpoint)?;
        if checkpoint.is_lf_font() {
            self.lf_font(&checkpoint, device)
        } else {
            self.dg_or_cf_font(&checkpoint, device)
        }
    }

    fn refused(&self, fault: ImportFault) -> ModelError {
        ModelError::ImportSettings { path: self.checkpoint.clone(), fault }
    }

    fn lf_font(&self, checkpoint: &WeightFile, device: &Device) -> Result<Model, ModelError> {
        if self.em.is_some() || self.fusion.is_some() {
            return Err(self.refused(ImportFault::NotForLfFont));
        }
        let table =
            self.decomposition.as_deref().ok_or_else(|| self.refused(ImportFault::NoDecomposition))?;
        let table = Decomposition::read(table, self.primals.as_deref())?;
        checkpoint.lf_font(table, self.size.unwrap_or(128), device).map(Model::LfFont)
    }

    fn dg_or_cf_font(&self, checkpoint: &WeightFile, device: &Device) -> Result<Model, ModelError> {
        let size = self.size.unwrap_or(80);
        let mut network = checkpoint.dg_font(size, device)?;
        if self.decomposition.is_some() {
            return Err(self.refused(ImportFault::OnlyForLfFont));
        }
        let usual_em = self.fusion.is_some().then_some(50.0);
        let em = self.em.or(usual_em).ok_or_else(|| self.refused(ImportFault::NoEm))?;
        check_range("em", em, size as f32 / 8.0..=size as f32)?;
        let em = em / size as f32;

        let Some(FusionInputs { first_stage, basis, characters }) = &self.fusion else {
            network.framing = Framing::DgFont { em };
            return Ok(Model::DgFont(network));
        };
        network.framing = Framing::CfFont { em };
        let first = WeightFile::read(first_stage)?;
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
