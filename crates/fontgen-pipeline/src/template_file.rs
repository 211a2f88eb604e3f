//! Writes a template: as a PDF to print, as pictures for a tablet, or as a text to copy onto any paper.

use crate::PipelineError;
use fontgen_data::picture::pdf_pages;
use fontgen_data::{CharSet, DataError, FileKind, OutputFile, Region, Script, Sheet, has_extension};
use fontgen_engine::{Catalog, Source};
use fontgen_scan::{Language, Paper, Template, TemplateError};
use std::path::{Path, PathBuf};

/// Characters in a line of a text.
const LINE: usize = 8;
/// Nothing marks a text as fontgen's, and it may be all that says what a page shows.
const TEXT_KIND: FileKind = FileKind { name: "text", is_own: |_| false };

/// Writes a template as a `.pdf`, `.png` or `.txt` file. [`generate`](crate::generate) takes photos of its pages.
///
/// It replaces only an empty file, or a template that nobody has written on.
pub fn write_template(template: &Template, paper: Paper, output: &Path) -> Result<(), PipelineError> {
    TemplateFile::new(output, false)?.save(template, None, usual_region(template), paper).map(drop)
}

/// Like [`write_template`], in place of any file.
pub fn force_write_template(template: &Template, paper: Paper, output: &Path) -> Result<(), PipelineError> {
    TemplateFile::new(output, true)?.save(template, None, usual_region(template), paper).map(drop)
}

fn usual_region(template: &Template) -> Region {
    Region::usual_for(&template.0.iter().copied().collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Pdf,
    Png,
    Text,
}

pub(crate) struct TemplateFile<'a> {
    path: &'a Path,
    format: Format,
    force: bool,
}

impl<'a> TemplateFile<'a> {
    pub(crate) fn new(path: &'a Path, force: bool) -> Result<Self, PipelineError> {
        let formats = [("pdf", Format::Pdf), ("png", Format::Png), ("txt", Format::Text)];
        let format = formats.into_iter().find(|(ending, _)| has_extension(path, &[ending]));
        let (_, format) = format.ok_or_else(|| PipelineError::TemplateFormat { path: path.to_owned() })?;
        let file = Self { path, format, force };
        file.check(path)?;
        Ok(file)
    }

    /// Without what its pages could not give back.
    pub(crate) fn usable(&self, mut template: Template) -> Template {
        template.0.retain(|&character| self.format != Format::Text || Script::of(character).is_some());
        template
    }

    fn check(&self, path: &Path) -> Result<(), DataError> {
        let kind = match self.format {
            Format::Pdf => Template::FILE_KIND,
            Format::Png => Sheet::FILE_KIND,
            Format::Text => TEXT_KIND,
        };
        if self.force { Ok(()) } else { kind.check_replaceable(path) }
    }

    /// With labels in `region`'s forms, if one of its fonts has them all. Gives the files: `sheet.png` is followed by
    /// `sheet-2.png`.
    pub(crate) fn save(
        &self,
        template: &Template,
        language: Option<Language>,
        region: Region,
        paper: Paper,
    ) -> Result<Vec<PathBuf>, PipelineError> {
        let contents = match self.format {
            Format::Pdf => vec![pdf(template, language, region, paper)?],
            Format::Png => {
                pictures(pdf(template, language, region, paper)?).map_err(DataError::writing(self.path))?
            }
            Format::Text => vec![text(template)?.into_bytes()],
        };
        let stem = self.path.file_stem().unwrap_or_default().display();
        let later =
            (2..=contents.len()).map(|number| self.path.with_file_name(format!("{stem}-{number}.png")));
        let paths = Vec::from_iter([self.path.to_owned()].into_iter().chain(later));
        paths.iter().try_for_each(|path| self.check(path))?;
        paths.iter().zip(contents).try_for_each(|(path, bytes)| OutputFile::save(path, &bytes))?;
        Ok(paths)
    }
}

fn pdf(
    template: &Template,
    language: Option<Language>,
    region: Region,
    paper: Paper,
) -> Result<Vec<u8>, TemplateError> {
    let characters = CharSet::from_iter(template.0.iter().copied());
    let catalog = Catalog::bundled();
    let has_all =
        |source: &&Source| source.region() == Some(region) && characters.is_subset(source.coverage());
    let labels = catalog.sources().iter().find(has_all).unwrap_or(&catalog.sources()[0]).face();
    template.to_pdf_for(language, paper, labels)
}

fn pictures(pdf: Vec<u8>) -> std::io::Result<Vec<Vec<u8>>> {
    let pages = pdf_pages(pdf).map_err(std::io::Error::other)?;
    pages.map(|page| Sheet::showing(page.map_err(std::io::Error::other)?.into_luma8()).to_png()).collect()
}

fn text(Template(characters): &Template) -> Result<String, TemplateError> {
    if !(1..=Template::LIMIT).contains(&characters.len()) {
        return Err(TemplateError::Count { count: characters.len(), most: Template::LIMIT });
    }
    Ok(characters.chunks(LINE).flat_map(|line| line.iter().chain(&['\n'])).collect())
}
