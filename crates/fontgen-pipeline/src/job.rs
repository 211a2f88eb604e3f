//! What a caller asks for.

use fontgen_data::{CharSet, Region};
use fontgen_models::{Adaptation, Device};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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
            region: None,
            family: None,
            adaptation: Adaptation::default(),
            svg: false,
            proof: None,
            unlabelled: false,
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
