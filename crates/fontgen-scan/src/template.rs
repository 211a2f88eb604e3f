//! A form with a box for each character.

use crate::layout::BOXES;
use crate::{Selection, TemplateError, code, pdf};
use fontgen_data::{CharSet, Face, FileKind, Script};
use fontgen_parts::Language;

/// The sheet that a template is printed on. The form is the same on both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 × 297 mm.
    #[default]
    A4,
    /// 8.5 × 11 inches.
    Letter,
}

/// The characters of a form, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template(pub Vec<char>);

impl Template {
    /// What a new PDF file may replace: a template that nobody has written on.
    pub const FILE_KIND: FileKind = FileKind { name: "blank template", is_own: pdf::is_untouched_template };
    /// Boxes on a page.
    pub const PER_PAGE: usize = BOXES;
    /// The most boxes.
    pub const LIMIT: usize = 4000;

    /// The characters of a [`Selection`] for simplified Chinese, Korean or Japanese, with nothing written yet.
    pub fn covering(script: Script, count: usize) -> Result<Self, TemplateError> {
        let language = match script {
            Script::Han => Language::Simplified,
            Script::Hangul => Language::Korean,
            Script::Kana => Language::Japanese,
        };
        Ok(Selection::new(language, count, &CharSet::new())?.template)
    }

    /// With ASCII's letters, digits and punctuation, 、 and 。, which take two pages.
    pub fn with_latin(self) -> Self {
        let letters = ('A'..='Z').chain('a'..='z').chain('0'..='9');
        self.with(letters.chain(('!'..='~').filter(char::is_ascii_punctuation)).chain(['、', '。']))
    }

    fn with(mut self, others: impl Iterator<Item = char>) -> Self {
        let new = Vec::from_iter(others.filter(|character| !self.0.contains(character)));
        self.0.extend(new);
        self
    }

    /// How many pages it takes.
    pub fn pages(&self) -> usize {
        self.0.len().div_ceil(BOXES)
    }

    /// A PDF file with each character shown in the face `labels`. The same template gives the same bytes.
    pub fn to_pdf(&self, paper: Paper, labels: &Face) -> Result<Vec<u8>, TemplateError> {
        self.to_pdf_for(None, paper, labels)
    }

    /// Like [`to_pdf`](Self::to_pdf). Each page also carries the language of the font that is wanted.
    pub fn to_pdf_for(
        &self,
        language: Option<Language>,
        paper: Paper,
        labels: &Face,
    ) -> Result<Vec<u8>, TemplateError> {
        if !(1..=Self::LIMIT).contains(&self.0.len()) {
            return Err(TemplateError::Count { count: self.0.len(), most: Self::LIMIT });
        }
        let rasteriser = labels.rasteriser(&self.0, pdf::LABEL_PIXELS)?;
        let lacking =
            self.0.iter().filter(|&&character| !rasteriser.has(character) || !code::fits(character));
        match String::from_iter(lacking.take(20)) {
            none if none.is_empty() => Ok(pdf::write(&self.0, language, paper, &rasteriser)),
            lacking => Err(TemplateError::Unlabelled(lacking)),
        }
    }
}
