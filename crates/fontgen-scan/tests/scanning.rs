//! The choice of characters, and pictures that are no pages. `tests/external/check_handwriting.py` reads printed ones.

use fontgen_data::{CharSet, Decomposition, NamedSet, Script, spread};
use fontgen_scan::{GrayImage, Template, scan};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::collections::BTreeSet;

#[test]
fn one_page_has_more_of_the_components_in_use_than_as_many_other_characters() {
    let table = Decomposition::built_in();
    for (script, set, least) in
        [(Script::Han, NamedSet::Gb2312, 0.65), (Script::Hangul, NamedSet::Ks2350, 0.99)]
    {
        let all = Vec::from_iter(set.characters());
        let uses = Vec::from_iter(all.iter().flat_map(|&character| table.components(character)));
        let covered = |characters: &[char]| {
            let shown =
                BTreeSet::from_iter(characters.iter().flat_map(|&character| table.components(character)));
            uses.iter().filter(|id| shown.contains(**id)).count() as f64 / uses.len() as f64
        };
        let Template(chosen) = Template::covering(script, 48).unwrap();
        assert_eq!(CharSet::from_iter(chosen.iter().copied()).intersection(&set.characters()).count(), 48);
        let others = Vec::from_iter(spread(&all, 48).copied());
        assert!(
            covered(&chosen) > least && covered(&chosen) > covered(&others),
            "{} and {}",
            covered(&chosen),
            covered(&others)
        );
    }
}

#[test]
fn pictures_of_any_shape_with_stray_markers_are_refused() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let shapes = [(0, 0), (1, 1), (64, 64), (65, 9000), (40_000, 70)].into_iter().chain([(500, 400); 12]);
    for (count, (width, height)) in shapes.enumerate() {
        let centres = Vec::from_iter(
            (0..count).map(|_| [width, height].map(|side| random.random_range(0..=side) as f32)),
        );
        let grey = |x: u32, y: u32| {
            let distances =
                centres.iter().map(|centre| (centre[0] - x as f32).hypot(centre[1] - y as f32) / 3.0);
            let is_black =
                distances.into_iter().any(|distance| distance < 2.4 || (4.2..6.0).contains(&distance));
            [if is_black { 20 } else { 230 }].into()
        };
        assert!(scan(&GrayImage::from_fn(width, height, grey)).is_err());
    }
}
