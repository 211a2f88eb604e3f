//! Draws Warp-Font's batches.

use super::alteration::Alteration;
use crate::TrainError;
use crate::corpus::{Corpus, Design};
use fontgen_data::Split;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_models::nn::to_tensor;
use fontgen_models::warp_font::Batch;
use fontgen_models::{Device, Pair};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sampling {
    styles: usize,
    /// Glyphs to draw, for each style.
    targets: usize,
    references: usize,
    /// The chance of Hangul, where the pack has other scripts too.
    hangul_share: f64,
    /// The chance that a style is paired with its nearest source, and not with any.
    nearest_source_share: f64,
    /// The chance that a character is drawn from the simplest twelfth, which real text uses most.
    simple_share: f64,
    /// The chance that a style is altered.
    altered_share: f64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            styles: 8,
            targets: 2,
            references: 4,
            hangul_share: 0.15,
            nearest_source_share: 0.7,
            simple_share: 0.25,
            altered_share: 0.4,
        }
    }
}

impl Sampling {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("styles", self.styles, 1..=256)?;
        check_range("targets", self.targets, 1..=32)?;
        check_range("references", self.references, 1..=32)?;
        check_range("hangul_share", self.hangul_share, 0.0..=1.0)?;
        check_range("nearest_source_share", self.nearest_source_share, 0.0..=1.0)?;
        check_range("simple_share", self.simple_share, 0.0..=1.0)?;
        check_range("altered_share", self.altered_share, 0.0..=1.0)
    }

    pub(super) fn characters(&self) -> usize {
        self.targets + self.references
    }

    pub(super) fn draw(
        &self,
        corpus: &Corpus,
        random: &mut ChaCha8Rng,
        device: &Device,
    ) -> Result<Batch, TrainError> {
        let seeds: Vec<u64> = (0..self.styles).map(|_| random.next_u64()).collect();
        let styles =
            seeds.into_par_iter().map(|seed| self.style(corpus, &mut ChaCha8Rng::seed_from_u64(seed)));
        let styles: Vec<Vec<Pair>> = styles.collect::<Result<_, _>>()?;
        let targets = || styles.iter().flat_map(|pairs| &pairs[..self.targets]);
        let references = || styles.iter().flat_map(|pairs| &pairs[self.targets..]);
        Ok(Batch {
            styles: self.styles,
            references: to_tensor(references().map(|pair| &pair.target), device),
            reference_sources: to_tensor(references().map(|pair| &pair.source), device),
            targets: to_tensor(targets().map(|pair| &pair.target), device),
            sources: to_tensor(targets().map(|pair| &pair.source), device),
        })
    }

    /// Characters in one style. Designs are equally likely, however many faces they have.
    fn style(&self, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Vec<Pair>, TrainError> {
        let wants_hangul = random.random_bool(self.hangul_share);
        let (wanted, others): (Vec<&Design>, Vec<_>) =
            corpus.split(Split::Train).partition(|d| d.is_hangul == wants_hangul);
        let design =
            wanted.choose(random).or_else(|| others.choose(random)).expect("a run has training fonts");
        let font = design.fonts.choose(random).expect("a design has a font");

        let any_source = random.random_range(0..corpus.source_count());
        let source =
            if random.random_bool(self.nearest_source_share) { font.nearest_source } else { any_source };
        let alteration = random.random_bool(self.altered_share).then(|| Alteration::random(random));
        let pair = |_| {
            let pair = corpus.pair(font, source, font.often_simple_character(self.simple_share, random))?;
            Ok(match alteration {
                Some(alteration) => Pair { target: alteration.apply(&pair.target), ..pair },
                None => pair,
            })
        };
        (0..self.characters()).map(pair).collect()
    }
}
