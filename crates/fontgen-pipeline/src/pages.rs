//! Tells pages of handwriting from other references, and reads them.

use crate::PipelineError;
use fontgen_data::{
    CharSet, CutOut, DataError, LeftOut, Observer, Picture, References, Script, Trust, read_text,
    visible_characters,
};
use fontgen_engine::Catalog;
use fontgen_scan::{Cut, Entry, Language, ScanError, Template, Transcript, WORKING_SIDE};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A smaller picture that is named by a character is not searched for a template.
const LEAST_PAGE_SIDE: u32 = 600;
/// The largest template, photographed twice.
const MOST_BOXES: usize = 2 * Template::LIMIT;

/// References, with the pages among them read.
#[derive(Default)]
pub(crate) struct Sorted {
    /// Fonts, and pictures of one character.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) cut_outs: Vec<CutOut>,
    pub(crate) left_out: Vec<LeftOut>,
    /// What the first template that says so was printed for.
    pub(crate) language: Option<Language>,
}

/// What one file turns out to be.
enum Found {
    /// A font, or a small picture of one character.
    Other,
    /// Each of its pages, searched for a template.
    Scanned(Vec<Result<Vec<Entry>, ScanError>>),
    Manuscript(Manuscript),
}

/// Ordinary paper.
struct Manuscript {
    cuts: BTreeMap<char, Cut>,
    text: CharSet,
    /// The numbers of the pages that gave nothing.
    unread: Vec<usize>,
}

/// How references are to be read.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a, 'b> {
    pub(crate) unlabelled: bool,
    pub(crate) trust: &'a Trust,
    pub(crate) catalog: &'a Catalog,
    pub(crate) observer: &'a Observer<'b>,
}

impl Reader<'_, '_> {
    /// A template is known by its markers, since `1.jpg` may as well be a first page as a digit.
    pub(crate) fn sort_out(self, paths: &[PathBuf]) -> Result<Sorted, PipelineError> {
        let (files, mut all, mut count) = (References::files(paths)?, Vec::new(), 0);
        // A few at a time: pages are large, and a folder of holiday photos is refused at its first.
        for paths in files.chunks(2 * rayon::current_num_threads()) {
            for (path, found) in
                paths.iter().zip(Vec::from_par_iter(paths.par_iter().map(|path| self.look(path))))
            {
                let found = found?;
                let is_photo = Picture::at(path)
                    .is_some_and(|picture| picture.character().is_none() && !picture.is_document());
                count += match &found {
                    Found::Scanned(pages)
                        if pages[..] == [Err(ScanError::NoTemplate)] && is_photo && !self.unlabelled =>
                    {
                        return Err(DataError::Unlabelled { path: path.clone() }.into());
                    }
                    Found::Scanned(pages) => {
                        pages.iter().flatten().flatten().filter(|entry| entry.glyph.is_some()).count()
                    }
                    Found::Manuscript(manuscript) => manuscript.cuts.len(),
                    Found::Other => 0,
                };
                if count > MOST_BOXES {
                    return Err(DataError::TooManyReferences { count, limit: MOST_BOXES }.into());
                }
                all.push(found);
            }
        }

        let has_pages =
            all.iter().any(|found| matches!(found, Found::Scanned(pages) if pages.iter().any(Result::is_ok)));
        let (mut sorted, mut manuscripts) = (Sorted::default(), Vec::new());
        for (path, found) in files.into_iter().zip(all) {
            match found {
                Found::Other => sorted.files.push(path),
                Found::Scanned(pages) => sorted.add_scanned(path, pages, has_pages, self.unlabelled)?,
                Found::Manuscript(manuscript) => manuscripts.push((path, manuscript)),
            }
        }
        sorted.add_manuscripts(manuscripts);
        match sorted.left_out.first() {
            Some(LeftOut { path, reason, .. }) if sorted.files.is_empty() && sorted.cut_outs.is_empty() => {
                Err(DataError::NothingLeft { path: path.clone(), reason }.into())
            }
            _ => Ok(Sorted { left_out: [sorted.left_out, References::unread(paths)?].concat(), ..sorted }),
        }
    }

    fn look(self, path: &Path) -> Result<Found, PipelineError> {
        self.observer.check()?;
        let Some(picture) = Picture::at(path) else { return Ok(Found::Other) };
        let text = text_beside(path, picture)?;
        let is_small = picture.least_side().map_or(picture.is_document(), |side| side < LEAST_PAGE_SIDE);
        if text.is_none() && picture.character().is_some() && is_small {
            return Ok(Found::Other);
        }
        let transcript = text
            .as_ref()
            .map(|text| Transcript::new(text, &self.catalog.faces(), self.observer))
            .transpose()?;
        let (mut scanned, mut cuts, mut unread) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (number, page) in (1..).zip(picture.pages(WORKING_SIDE)?) {
            self.observer.check()?;
            let page = page?;
            let found =
                transcript.as_ref().map(|transcript| transcript.cut(&page, self.trust, self.observer));
            match found.transpose()?.filter(|found| !found.is_empty()) {
                Some(found) => found
                    .into_iter()
                    .for_each(|(character, cut)| keep_best(&mut cuts, character, cut, |cut| cut.quality)),
                None => {
                    scanned.push(fontgen_scan::scan(&page.into_luma8()));
                    unread.push(number);
                }
            }
        }
        match text {
            Some(text) if !cuts.is_empty() => {
                Ok(Found::Manuscript(Manuscript { cuts, text: visible_characters(&text).collect(), unread }))
            }
            Some(_) if !scanned.iter().any(Result::is_ok) => {
                Err(PipelineError::OtherText { path: path.to_owned() })
            }
            _ => Ok(Found::Scanned(scanned)),
        }
    }
}

/// The text of a page. Beside `永.png`, one without several CJK letters is only a note.
fn text_beside(path: &Path, picture: Picture) -> Result<Option<String>, PipelineError> {
    let names = ["txt", "TXT"].map(|ending| path.with_extension(ending));
    let mut names = names.into_iter().chain([path.with_added_extension("txt")]);
    let Some(path) = names.find(|name| name.is_file()) else { return Ok(None) };
    let text = read_text(&path)?;
    let letters = text.chars().filter_map(Script::of).take(2).count();
    match visible_characters(&text).take(Transcript::LIMIT + 1).count() {
        _ if letters < 2 && picture.character().is_some() => Ok(None),
        count if count > Transcript::LIMIT => Err(PipelineError::LongText { path, limit: Transcript::LIMIT }),
        _ => Ok(Some(text)),
    }
}

fn keep_best<T>(best: &mut BTreeMap<char, T>, character: char, other: T, quality: impl Fn(&T) -> f32) {
    if best.get(&character).is_none_or(|own| quality(&other) > quality(own)) {
        best.insert(character, other);
    }
}

impl Sorted {
    fn add_scanned(
        &mut self,
        path: PathBuf,
        pages: Vec<Result<Vec<Entry>, ScanError>>,
        has_pages: bool,
        unlabelled: bool,
    ) -> Result<(), PipelineError> {
        let picture = Picture::at(&path).expect("only pictures are scanned");
        let (character, is_document) = (picture.character(), picture.is_document());
        // Among pages, a large `2.jpg` without markers is a failed photo, and must not become the digit.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_page_name = |c: char| has_pages && c.is_ascii() && stem.starts_with(c);
        let may_be_one_character = character.map_or(unlabelled && !has_pages, |c| !is_page_name(c));
        let shows_none =
            |page: &Result<_, _>| matches!(page, Err(ScanError::NoTemplate | ScanError::Featureless));
        if pages.iter().all(shows_none) {
            match pages[0] {
                _ if may_be_one_character => self.files.push(path),
                _ if is_document => {
                    self.left_out.push(LeftOut::new(
                        path,
                        "it shows no template, and has no text in a .txt file beside it",
                    ));
                }
                Err(ScanError::Featureless) => {
                    return Err(PipelineError::Photo { path, source: ScanError::Featureless });
                }
                _ if character.is_none() => return Err(DataError::Unlabelled { path }.into()),
                _ => return Err(PipelineError::Photo { path, source: ScanError::NoTemplate }),
            }
            return Ok(());
        }

        let has_several = pages.len() > 1;
        for (number, page) in (1..).zip(pages) {
            let left_out = |reason| {
                let file = LeftOut::new(&path, reason);
                if has_several { file.on_page(number) } else { file }
            };
            match page {
                // Such as the back of a sheet.
                page if shows_none(&page) => self.left_out.push(left_out("it shows no template")),
                Err(source) if has_several => return Err(PipelineError::Page { path, number, source }),
                Err(source) => return Err(PipelineError::Photo { path, source }),
                Ok(entries) if entries.iter().all(|entry| entry.glyph.is_none() && !entry.is_spilled) => {
                    self.left_out.push(left_out("its boxes are all empty"));
                }
                Ok(entries) => {
                    for Entry { character, glyph, is_spilled, language, .. } in entries {
                        self.language = self.language.or(language);
                        self.left_out.extend(
                            is_spilled.then(|| left_out("it runs too far out of its box").of(character)),
                        );
                        self.cut_outs.extend(glyph.map(|glyph| CutOut {
                            path: path.clone(),
                            character,
                            glyph,
                            is_checked: false,
                        }));
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes the best writing of each character, and names those that no page gives.
    fn add_manuscripts(&mut self, manuscripts: Vec<(PathBuf, Manuscript)>) {
        let (mut best, mut lacking) = (BTreeMap::new(), Vec::new());
        for (path, Manuscript { cuts, text, unread }) in manuscripts {
            let no_text = LeftOut::new(&path, "the text beside it was not found there");
            self.left_out.extend(unread.into_iter().map(|number| no_text.clone().on_page(number)));
            lacking.extend(text.into_iter().map(|character| (path.clone(), character)));
            for (character, cut) in cuts {
                keep_best(&mut best, character, (path.clone(), cut), |(_, cut)| cut.quality);
            }
        }
        lacking.sort_by_key(|(path, character)| (path.clone(), Script::of(*character).is_none()));
        for (path, character) in lacking.into_iter().filter(|(_, character)| !best.contains_key(character)) {
            let reason = match Script::of(character) {
                Some(_) => "no writing is surely whole, and surely that character",
                None => "punctuation, digits and Latin letters are taken only from a template or a picture",
            };
            self.left_out.push(LeftOut::new(path, reason).of(character));
        }
        let cut_out = |(character, (path, cut)): (char, (PathBuf, Cut))| CutOut {
            path,
            character,
            glyph: cut.glyph,
            is_checked: true,
        };
        self.cut_outs.extend(best.into_iter().map(cut_out));
    }
}
