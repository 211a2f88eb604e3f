//! Metrics on pixels. Each panics unless the glyphs have one size.

use fontgen_data::Glyph;

const WINDOW: usize = 11;

fn differences(a: &Glyph, b: &Glyph) -> impl Iterator<Item = u64> {
    assert_eq!(a.side(), b.side(), "the glyphs' sizes");
    a.ink().iter().zip(b.ink()).map(|(&a, &b)| u64::from(a.abs_diff(b)))
}

/// The mean absolute difference of two glyphs of one size, with paper 0 and ink 1.
pub fn l1(a: &Glyph, b: &Glyph) -> f64 {
    differences(a, b).sum::<u64>() as f64 / (255 * a.ink().len()) as f64
}

/// The root of their mean squared difference.
pub fn rmse(a: &Glyph, b: &Glyph) -> f64 {
    (differences(a, b).map(|difference| difference * difference).sum::<u64>() as f64 / a.ink().len() as f64)
        .sqrt()
        / 255.0
}

/// The structural similarity of two glyphs of one size, from 11 px, as black on white. It is that of
/// scikit-image with Gaussian weights.
pub fn ssim(a: &Glyph, b: &Glyph) -> f64 {
    assert!(a.side() == b.side() && a.side() >= WINDOW, "the glyphs' sizes");
    let [c1, c2] = [0.01_f64, 0.03].map(|share| (share * 255.0).powi(2));
    let unbiased = (WINDOW * WINDOW) as f64 / (WINDOW * WINDOW - 1) as f64;
    let local_mean = |value: fn(f64, f64) -> f64| {
        let values = a.ink().iter().zip(b.ink()).map(|(&a, &b)| value(f64::from(!a), f64::from(!b)));
        windowed(&Vec::from_iter(values), a.side())
    };
    let [mean_a, mean_b, squares, product] =
        [|a, _| a, |_, b| b, |a, b| a * a + b * b, |a, b| a * b].map(local_mean);
    let similarity = |at: usize| {
        let (means, mean_squares) = (mean_a[at] * mean_b[at], mean_a[at].powi(2) + mean_b[at].powi(2));
        let (covariance, variances) =
            (unbiased * (product[at] - means), unbiased * (squares[at] - mean_squares));
        (2.0 * means + c1) * (2.0 * covariance + c2) / ((mean_squares + c1) * (variances + c2))
    };
    (0..product.len()).map(similarity).sum::<f64>() / product.len() as f64
}

/// The Gaussian mean of each window that lies wholly within the square.
fn windowed(values: &[f64], side: usize) -> Vec<f64> {
    let bell: [f64; WINDOW] =
        std::array::from_fn(|tap| (-0.5 * (tap.abs_diff(WINDOW / 2) as f64 / 1.5).powi(2)).exp());
    let (total, inner) = (bell.iter().sum::<f64>(), side + 1 - WINDOW);
    let filtered = |values: &[f64], step: usize| {
        let mut sums = vec![0.0; values.len() - step * (WINDOW - 1)];
        for (tap, weight) in bell.map(|weight| weight / total).into_iter().enumerate() {
            sums.iter_mut().zip(&values[tap * step..]).for_each(|(sum, value)| *sum += weight * value);
        }
        sums
    };
    filtered(&filtered(values, side), 1).chunks(side).flat_map(|row| &row[..inner]).copied().collect()
}
