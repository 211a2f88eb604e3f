//! Finds whose forms a user's glyphs have. That need not be the region of the new glyphs.

use crate::contour::Contour;
use crate::{Guide, Library, Shape, StrokeFont, skeleton};
use fontgen_data::{Region, spread};
use rayon::prelude::*;

/// The glyphs that vote. With under half as many, the vote is too uncertain.
const VOTERS: usize = 240;
/// The share of their votes that another region needs.
const MAJORITY: f32 = 0.58;

impl Library {
    /// The same glyphs in the region that they look most like. Its present region wins unless another is clearly
    /// nearer.
    pub fn in_own_region(self) -> Self {
        let characters = Vec::from_iter(self.entries.iter().map(|entry| entry.character));
        let rivals = [Region::Mainland, Region::Japan, Region::Taiwan]
            .into_iter()
            .filter(|&rival| rival != self.region);
        let shares = Vec::from_iter(rivals)
            .into_par_iter()
            .filter_map(|rival| Some((self.share_for(rival, &characters)?, rival)));
        match shares.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((share, region)) if share >= MAJORITY => Self::new(&characters, region, self.outline),
            _ => self,
        }
    }

    /// Of the glyphs that the two regions draw differently, the share that is nearer to `rival`'s.
    fn share_for(&self, rival: Region, characters: &[char]) -> Option<f32> {
        let font =
            |character: char, region: Region| StrokeFont::with(character, region).map(|font| font.name);
        let differing = Vec::from_iter(
            characters
                .iter()
                .copied()
                .filter(|&character| font(character, rival) != font(character, self.region)),
        );
        if differing.len() < VOTERS / 2 {
            return None;
        }
        let voters = Vec::from_iter(spread(&differing, VOTERS).copied());
        StrokeFont::unpack(&voters, &[rival]);
        let vote = |&character: &char| {
            let shape = Shape::of_axes(skeleton::of(&Contour::usable(&self.outline(character)?)?).iter());
            let distance = |region: Region| {
                Some(Shape::of(Guide::new(character, region)?.strokes.iter()).distance(&shape))
            };
            Some(distance(rival)? < distance(self.region)?)
        };
        let votes: Vec<bool> = voters.par_iter().filter_map(vote).collect();
        Some(votes.iter().filter(|&&vote| vote).count() as f32 / voters.len() as f32)
    }
}
