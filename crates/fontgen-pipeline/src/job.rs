//! What a caller asks for.

use fontgen_data::{CharSet, Region, Trust};
use fontgen_models::{Adaptation, Device};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// How far new glyphs are put together from parts of the user's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OwnParts {
    /// Wherever they fit. The network draws the rest.
    #[default]
    Preferred,
    /// A glyph that they do not make whole is left out.
    Only,
    /// The network draws every glyph.
    Unused,
}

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
    /// Fonts for the characters that all others lack.
    pub fallback_sources: Vec<PathBuf>,
    /// How far new glyphs are put together from the user's parts. A mix uses none.
    pub own_parts: OwnParts,
    /// Characters that [`complete`](crate::complete) draws again although the font has them.
    pub replace: CharSet,
    /// Whose forms the bundled fonts give. `None` follows a large set of characters, or else the references.
    pub region: Option<Region>,
    /// The family name. `None` is the output's file name without its ending.
    pub family: Option<String>,
    /// How the model is tuned to the references.
    pub adaptation: Adaptation,
    /// Whether the pictures' names are ignored and their characters guessed. They then give the style, but
    /// do not go into the font.
    pub unlabelled: bool,
    /// Whose references go into the font even if they look like another character, crossed out or cut off.
    pub trust: Trust,
    /// Where to compute.
    pub device: Device,
    /// Set it from any thread to cancel the job, which then writes nothing. Clones of a job share it.
    pub cancel: Arc<AtomicBool>,
    /// Whether an output replaces any file, and not only one of its kind that fontgen wrote. An input is never replaced.
    pub force: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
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
            fallback_sources: Vec::new(),
            own_parts: OwnParts::default(),
            replace: CharSet::new(),
            region: None,
            family: None,
            adaptation: Adaptation::default(),
            svg: false,
            proof: None,
            unlabelled: false,
            trust: Trust::default(),
            device: Device::flex(),
            cancel: Arc::default(),
            force: false,
            _non_exhaustive: (),
        }
    }

    /// Likewise for [`complete`](crate::complete). A whole font has more to teach, so it is tuned to for longer.
    pub fn completing(font: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self { adaptation: Adaptation::with_steps(300), ..Self::new([font], output) }
    }
}
