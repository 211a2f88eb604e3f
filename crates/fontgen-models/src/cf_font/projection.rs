//! The projected character loss (PCL).

use burn::tensor::{Device, Tensor, TensorData};
use serde::{Deserialize, Serialize};

/// Turns of the picture, 15° apart. Each gives its column sums and its row sums.
const TURNS: usize = 6;
/// Keeps a blank picture's histogram finite.
const EPSILON: f32 = 1e-6;

/// How two histograms of ink are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    /// PC-WDL: the Wasserstein distance, in pixels.
    Wdl,
    /// PC-KL: the Kullback-Leibler divergence of the generated glyph's histogram from the target's.
    Kl,
}

/// Compares glyphs by how their ink is spread along 12 directions.
#[derive(Clone, Debug)]
pub struct ProjectionLoss {
    /// `[size², 12 * size]`: turning and summing are one linear map.
    matrix: Tensor<2>,
}

impl ProjectionLoss {
    /// For glyphs that are `size` pixels wide.
    pub fn new(size: usize, device: &Device) -> Self {
        let (bins, centre) = (2 * TURNS * size, (size - 1) as f64 / 2.0);
        let mut matrix = vec![0.0_f32; size * size * bins];
        let neighbours = |at: f64| {
            let both = [(at.floor(), 1.0 - (at - at.floor())), (at.floor() + 1.0, at - at.floor())];
            both.into_iter().filter(move |(pixel, _)| (0.0..size as f64).contains(pixel))
        };
        for turn in 0..TURNS {
            let (sin, cos) = (15.0 * turn as f64).to_radians().sin_cos();
            for (y, x) in (0..size * size).map(|pixel| (pixel / size, pixel % size)) {
                let (down, right) = (y as f64 - centre, x as f64 - centre);
                for (row, row_share) in neighbours(centre + right * sin + down * cos) {
                    for (column, column_share) in neighbours(centre + right * cos - down * sin) {
                        let start = (row as usize * size + column as usize) * bins + 2 * turn * size;
                        matrix[start + x] += (row_share * column_share) as f32;
                        matrix[start + size + y] += (row_share * column_share) as f32;
                    }
                }
            }
        }
        Self { matrix: Tensor::from_data(TensorData::new(matrix, [size * size, bins]), device) }
    }

    /// The mean over the batch and the directions. Both are `[batch, size, size, colours]` with ink -1 and paper 1.
    pub fn forward(&self, projection: Projection, generated: Tensor<4>, target: Tensor<4>) -> Tensor<1> {
        let [generated, target] = [generated, target].map(|pictures| self.histograms(pictures));
        match projection {
            Projection::Wdl => (generated - target).cumsum(1).abs(),
            Projection::Kl => generated.clone() * ((generated + EPSILON).log() - (target + EPSILON).log()),
        }
        .sum_dim(1)
        .mean()
    }

    /// `[batch * 12, size]`, each row summing to 1.
    fn histograms(&self, pictures: Tensor<4>) -> Tensor<2> {
        let [batch, size, ..] = pictures.dims();
        let ink = (-pictures.mean_dim(3).flatten::<2>(1, 3) + 1.0) * 0.5;
        let sums = ink.matmul(self.matrix.clone()).reshape([batch * 2 * TURNS, size]);
        sums.clone() / (sums.sum_dim(1) + EPSILON)
    }
}
