//! What a caller asks for and hears back.

use fontgen_data::{CharSet, LeftOut, Region};
use fontgen_models::warp_font::Fault;
use fontgen_models::{Adaptation, Device};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A font to make. Start from [`Job::new`].
#[derive(Clone, Debug)]
pub struct Job {
    /// Pictures named by their character, photos of template pages, folders of either, or fonts.
    pub references: Vec<PathBuf>,
    /// What to write: `.ttf`, `.woff2`, `.ufo`, or with no ending a folder of pictures.
    pub output: PathBuf,
    /// Whether such a folder holds SVG files, not PNG.
    pub svg: bool,
    /// An HTML page to write too, to judge the font by.
    pub proof: Option<PathBuf>,
    /// What to draw beside the references. `None` is the usual set of their script, with ASCII and punctuation.
    pub characters: Option<CharSet>,
    /// A model file. `None` is the bundled model.
    pub model: Option<PathBuf>,
    /// Fonts to take strokes from, in order, before the bundled ones.
    pub sources: Vec<PathBuf>,
    /// Whose forms the bundled fonts give. `None` is the region whose national set holds most of the characters.
    pub region: Option<Region>,
    /// The family name. `None` is the output's file name without its ending.
    pub family: Option<String>,
    /// How the model is tuned to the references.
    pub adaptation: Adaptation,
    /// Whether the pictures' names are ignored and their characters guessed. They then give the style, but
    /// do not go into the font.
    pub unlabelled: bool,
    /// Where to compute.
    pub device: Device,
}

impl Job {
    /// A job with the defaults, on the CPU.
    pub fn new(references: impl IntoIterator<Item = impl Into<PathBuf>>, output: impl Into<PathBuf>) -> Self {
        Self {
            references: references.into_iter().map(Into::into).collect(),
            output: output.into(),
            characters: None,
            model: None,
            sources: Vec::new(),
            region: None,
            family: None,
            adaptation: Adaptation::default(),
            svg: false,
            proof: None,
            unlabelled: false,
            device: Device::flex(),
        }
    }

    /// Likewise for [`complete`](crate::complete). A whole font has more to teach, so it is tuned to for longer.
    pub fn completing(font: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self { adaptation: Adaptation { steps: 300, seed: 0 }, ..Self::new([font], output) }
    }
}

/// The long parts of a job, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Tuning the model to the references, counted in steps.
    Adapting,
    /// Drawing and tracing, counted in characters.
    Drawing,
}

impl Stage {
    /// What to show beside a progress bar.
    pub fn label(self) -> &'static str {
        match self {
            Self::Adapting => "Learning the style",
            Self::Drawing => "Drawing",
        }
    }
}

/// How far a job is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Progress {
    pub stage: Stage,
    pub done: usize,
    pub total: usize,
}

/// How many of the wanted characters a font had before it was completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Coverage {
    pub had: usize,
    pub wanted: usize,
}

/// What went into the font, and what did not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The font's family name.
    pub family: String,
    /// How many characters it has, without the spaces. Of a completed font, only the new ones.
    pub characters: usize,
    /// How many of them are the references themselves. Of a completed font, how many of its own served.
    pub references: usize,
    /// Only for a completed font.
    pub coverage: Option<Coverage>,
    /// Wanted characters that no source font has.
    pub missing: Vec<char>,
    /// Wanted characters that the model cannot draw from these references, by the reason.
    pub undrawable: BTreeMap<&'static str, Vec<char>>,
    /// Generated characters that still fail the check against their source glyphs, the worst first.
    pub doubtful: Vec<(char, Fault)>,
    /// How many glyphs failed that check at first, and were drawn again.
    pub redrawn: usize,
    /// Reference pictures that were not used.
    pub left_out: Vec<LeftOut>,
    /// The character that each unlabelled picture was taken for.
    pub guesses: BTreeMap<PathBuf, char>,
    /// The source fonts that gave strokes, the preferred one first.
    pub sources: Vec<String>,
    /// The fonts that a CF-Font model blends. The sources then give only what these lack.
    pub basis: Vec<String>,
    /// Each variable font among the inputs, with the instance that was used.
    pub instances: Vec<(String, String)>,
}
