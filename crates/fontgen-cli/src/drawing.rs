//! What the commands that draw from references share: their options and their notes.

use crate::Common;
use crate::characters::Characters;
use crate::choice::choice;
use crate::console::{Console, excerpt};
use fontgen_data::{CharSet, LabelCheck, NamedSet, OutputFile, Region, Script};
use fontgen_pipeline::{Adaptation, Job, LeftOut, Summary};
use std::collections::BTreeMap;
use std::path::PathBuf;

const REGIONS: [(&str, Region); 5] = [
    ("mainland", Region::Mainland),
    ("taiwan", Region::Taiwan),
    ("hong-kong", Region::HongKong),
    ("japan", Region::Japan),
    ("korea", Region::Korea),
];

#[derive(clap::Args)]
pub(crate) struct Drawing {
    #[command(flatten)]
    characters: Characters,
    /// A model from `fontgen train` or `fontgen import` [default: the bundled one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A font to take strokes from, before the bundled ones (font.ttc#2 picks a face)
    #[arg(long = "source", value_name = "FONT")]
    sources: Vec<PathBuf>,
    /// A font for the characters that all others lack
    #[arg(long = "fallback-source", value_name = "FONT")]
    fallback_sources: Vec<PathBuf>,
    /// Whose forms of the Han characters [default: that of the named set, or else of the references]
    #[arg(long, value_parser = choice(REGIONS), ignore_case = true)]
    region: Option<Region>,
    /// The family name [default: the output's file name]
    #[arg(long, value_name = "FAMILY", allow_hyphen_values = true)]
    name: Option<String>,
    /// Steps of tuning to the references, at most; 0 is quickest [default: 60, or 300 to complete a font]
    #[arg(long, value_name = "N")]
    adapt_steps: Option<usize>,
    /// Fill a folder of pictures with SVG files, not PNG
    #[arg(long)]
    svg: bool,
    /// Also write an HTML page to judge the font by
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    overwrite: crate::Overwrite,
}

impl Drawing {
    /// `job` with these options. `expand` gives a named set's characters.
    pub(crate) fn job(
        self,
        job: Job,
        expand: fn(NamedSet) -> CharSet,
        common: &Common,
    ) -> crate::Result<Job> {
        let Self {
            characters,
            model,
            sources,
            fallback_sources,
            region,
            name,
            adapt_steps,
            svg,
            proof,
            overwrite,
        } = self;
        let job = Job {
            characters: characters.resolve(expand)?,
            model,
            sources,
            fallback_sources,
            region,
            family: name,
            adaptation: Adaptation {
                steps: adapt_steps.unwrap_or(job.adaptation.steps),
                seed: common.seed.unwrap_or_default(),
                ..job.adaptation
            },
            svg,
            proof,
            force: overwrite.force,
            device: common.device.open()?,
            ..job
        };
        for output in [&job.output].into_iter().chain(&job.proof).filter(|output| output.is_file()) {
            OutputFile::check(output, characters.file.as_deref())?;
        }
        Ok(job)
    }
}

pub(crate) fn show_left_out(left_out: &[LeftOut], console: &Console) {
    let is_alike = |a: &LeftOut, b: &LeftOut| {
        a.character.is_some() && *b == a.clone().of(b.character.unwrap_or_default())
    };
    for group in left_out.chunk_by(is_alike) {
        let (last, others) = group.split_last().expect("no group is empty");
        console.note(format_args!(
            "left out {}{last}",
            String::from_iter(others.iter().filter_map(|one| one.character))
        ));
    }
    if left_out.iter().any(|one| [LabelCheck::UNLIKE, LabelCheck::CROSSED_OUT].contains(&one.reason)) {
        console.note("`--trust CHARS` keeps characters as you wrote them");
    }
}

pub(crate) fn show_notes(summary: &Summary, console: &Console) {
    show_left_out(&summary.left_out, console);
    if let Some(set) = summary.set {
        console.note(format_args!("character set: {} (`--chars` chooses another)", set.name()));
    }
    let has_han = summary.origins.keys().any(|&character| Script::of(character) == Some(Script::Han));
    if let Some((name, _)) = REGIONS.iter().find(|(_, region)| has_han && *region == summary.region) {
        console.note(format_args!("region: {name} (`--region` chooses another)"));
    }
    if !summary.guesses.is_empty() {
        let guesses = excerpt(&Vec::from_iter(summary.guesses.values().copied()), 500);
        console.note(format_args!(
            "read the pictures as {guesses}. Name them by their characters to put them in the font"
        ));
    }
    for (name, instance) in &summary.instances {
        console.note(format_args!("{name}: a variable font, drawn at {instance}"));
    }
    if !summary.missing.is_empty() {
        let (count, list) = (summary.missing.len(), excerpt(&summary.missing, 500));
        console.note(format_args!(
            "left out {count} that no source font has (`--fallback-source` adds one): {list}"
        ));
    }
    if summary.redrawn > 0 {
        console.note(format_args!(
            "redrew {} with less warp, as they failed the check of their strokes",
            summary.redrawn
        ));
    }
    let mut faults = BTreeMap::<_, Vec<char>>::new();
    for &(character, fault) in &summary.doubtful {
        faults.entry(fault).or_default().push(character);
    }
    for (fault, characters) in faults {
        let (count, list) = (characters.len(), excerpt(&characters, 500));
        console.note(format_args!("check {count} that may have {}: {list}", fault.label()));
    }
    for (reason, characters) in &summary.undrawable {
        console.note(format_args!(
            "left out {}, as {reason}: {}",
            characters.len(),
            excerpt(characters, 500)
        ));
    }
}
