//! Ways to blend a batch's glyphs, and their labels with them.

use crate::EvalError;
use crate::vision::Classifier;
use fontgen_data::{Glyph, Reference};
use fontgen_engine::{Engine, lf_font};
use fontgen_models::Sample;
use fontgen_models::lf_font::Blend;
use rand::{RngExt, rngs::ChaCha8Rng, seq::SliceRandom};

#[derive(Clone, Copy)]
pub(crate) enum Augmentation<'a> {
    None,
    /// After Yun and others (ICCV 2019), on every other batch.
    CutMix,
    /// On half of each batch.
    FontMix(&'a Engine),
}

impl Augmentation<'_> {
    /// Each new glyph, with the blend of the batch's labels that is its own.
    pub(super) fn apply(
        self,
        batch: Vec<Sample>,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<(Glyph, Blend)>, EvalError> {
        let mixed = match self {
            Self::CutMix if random.random_bool(0.5) => cut_mix(&batch, random),
            Self::FontMix(engine) => font_mix(engine, &batch[..batch.len() / 2], random)?,
            _ => Vec::new(),
        };
        let plain = batch
            .into_iter()
            .enumerate()
            .skip(mixed.len())
            .map(|(item, sample)| (sample.glyph, Blend::only(item)));
        Ok(mixed.into_iter().chain(plain).collect())
    }
}

/// From Beta(0.5, 0.5), which is the arcsine distribution.
fn share(random: &mut ChaCha8Rng) -> f32 {
    (std::f32::consts::FRAC_PI_2 * random.random::<f32>()).sin().powi(2)
}

fn cut_mix(batch: &[Sample], random: &mut ChaCha8Rng) -> Vec<(Glyph, Blend)> {
    const SIDE: usize = Classifier::SIDE;
    let reach = (SIDE as f32 * share(random).sqrt()) as usize / 2;
    let [rows, columns] = [0; 2]
        .map(|_| random.random_range(0..SIDE))
        .map(|centre| centre.saturating_sub(reach)..SIDE.min(centre + reach));
    let glyphs = Vec::from_iter(batch.iter().map(|sample| sample.glyph.resized(SIDE)));
    let mut donors = Vec::from_iter(0..batch.len());
    donors.shuffle(random);
    let pasted = |(from, to): (usize, usize)| {
        let mut ink = glyphs[from].ink().to_vec();
        for span in rows.clone().map(|row| row * SIDE + columns.start..row * SIDE + columns.end) {
            ink[span.clone()].copy_from_slice(&glyphs[to].ink()[span]);
        }
        (
            Glyph::new(SIDE, ink),
            Blend { from, to, share: (rows.len() * columns.len()) as f32 / (SIDE * SIDE) as f32 },
        )
    };
    donors.into_iter().enumerate().map(pasted).collect()
}

/// LF-FontMix: each glyph moves towards the next one, all in their style or all in their character.
pub(super) fn font_mix(
    engine: &Engine,
    batch: &[Sample],
    random: &mut ChaCha8Rng,
) -> Result<Vec<(Glyph, Blend)>, EvalError> {
    let kept = Vec::from_iter((0..batch.len()).map(Blend::only));
    let moved = Vec::from_iter((0..batch.len()).map(|from| Blend {
        from,
        to: (from + 1) % batch.len(),
        share: share(random),
    }));
    let (styles, characters) = if random.random_bool(0.5) { (moved, kept) } else { (kept, moved) };
    let pictures =
        Vec::from_iter(batch.iter().map(|sample| Reference::new(sample.character, sample.glyph.clone())));
    Ok(lf_font::font_mix(engine, &pictures, &styles, &characters)?.into_iter().zip(characters).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    #[test]
    fn cut_mix_labels_follow_the_pasted_area() {
        let flat = |ink: u8| Sample { character: '口', glyph: Glyph::new(64, vec![ink; 64 * 64]) };
        let (batch, mut random) = (Vec::from_iter([0, 60, 120, 240].map(flat)), ChaCha8Rng::seed_from_u64(1));
        let mut blended = 0;
        for _ in 0..50 {
            for (glyph, Blend { from, to, share }) in
                Augmentation::CutMix.apply(batch.clone(), &mut random).unwrap()
            {
                let [own, other] = [from, to].map(|item| f32::from(batch[item].glyph.ink()[0]));
                let mean = 255.0 * glyph.coverage().map(f64::from).sum::<f64>() as f32 / 4096.0;
                assert!((mean - (own + share * (other - own))).abs() < 0.01);
                blended += usize::from(share > 0.0);
            }
        }
        assert!((60..140).contains(&blended), "{blended} of 200");
    }
}
