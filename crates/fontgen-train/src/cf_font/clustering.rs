//! Picks the fonts that stand for all the others, by k-means.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

const STARTS: usize = 10;
const MOST_ROUNDS: usize = 300;

fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// The position of the centre nearest to `point`, and their squared distance.
fn nearest(centres: &[Vec<f32>], point: &[f32]) -> (usize, f32) {
    let distances = centres.iter().map(|centre| squared_distance(centre, point)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a centre")
}

/// k-means++: each further centre is a point, drawn by its squared distance from those so far.
fn starting_centres(points: &[Vec<f32>], count: usize, random: &mut ChaCha8Rng) -> Vec<Vec<f32>> {
    let mut centres = vec![points[random.random_range(0..points.len())].clone()];
    while centres.len() < count {
        let chances = Vec::from_iter(points.iter().map(|point| nearest(&centres, point).1));
        let mut left = random.random::<f32>() * chances.iter().sum::<f32>();
        let drawn = chances.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        centres.push(points[drawn.unwrap_or(0)].clone());
    }
    centres
}

fn settled(points: &[Vec<f32>], mut centres: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    for _ in 0..MOST_ROUNDS {
        let clusters = Vec::from_iter(points.iter().map(|point| nearest(&centres, point).0));
        let moved = |(cluster, centre): (usize, &Vec<f32>)| {
            let members = Vec::from_iter(points.iter().zip(&clusters).filter(|(_, own)| **own == cluster));
            let mean = |axis: usize| {
                members.iter().map(|(point, _)| point[axis]).sum::<f32>() / members.len() as f32
            };
            if members.is_empty() { centre.clone() } else { (0..centre.len()).map(mean).collect() }
        };
        let moved = Vec::from_iter(centres.iter().enumerate().map(moved));
        if moved == centres {
            break;
        }
        centres = moved;
    }
    centres
}

/// The positions, in order, of `count` different points, or of all if there are no more. Each is the
/// nearest, by absolute difference, to the centre of one cluster.
pub(super) fn representatives(points: &[Vec<f32>], count: usize, random: &mut ChaCha8Rng) -> Vec<usize> {
    let count = count.min(points.len());
    let scatter = |centres: &Vec<Vec<f32>>| points.iter().map(|point| nearest(centres, point).1).sum::<f32>();
    let attempts = (0..STARTS).map(|_| settled(points, starting_centres(points, count, random)));
    let centres = attempts.min_by(|a, b| scatter(a).total_cmp(&scatter(b))).expect("there is an attempt");

    let mut chosen = Vec::new();
    for centre in centres {
        let difference =
            |at: &usize| points[*at].iter().zip(&centre).map(|(a, b)| (a - b).abs()).sum::<f32>();
        let open = (0..points.len()).filter(|at| !chosen.contains(at));
        chosen.extend(open.min_by(|a, b| difference(a).total_cmp(&difference(b))));
    }
    chosen.sort_unstable();
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    #[test]
    fn each_cluster_gives_its_middle_point() {
        let clusters = [[0.0, 0.0], [10.0, 0.0], [0.0, 7.0], [30.0, 30.0]];
        let points = Vec::from_iter(
            clusters.iter().flat_map(|[x, y]| [-1.0, 0.1, 1.0].map(|step| vec![x + step, *y])),
        );
        for seed in 0..20 {
            assert_eq!(representatives(&points, 4, &mut ChaCha8Rng::seed_from_u64(seed)), [1, 4, 7, 10]);
        }
    }

    #[test]
    fn equal_points_and_too_few_still_give_different_ones() {
        let (points, random) = (vec![vec![1.0]; 3], &mut ChaCha8Rng::seed_from_u64(0));
        assert_eq!(representatives(&points, 2, random), [0, 1]);
        assert_eq!(representatives(&points, 10, random), [0, 1, 2]);
    }
}
