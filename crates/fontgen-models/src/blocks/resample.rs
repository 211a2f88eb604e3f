//! Fixed resizing and blurring as matrix products, which every backend can differentiate.

use burn::tensor::{Device, Tensor, TensorData};

/// `[to, from]` weights. `kernel` takes the distance between two pixels' centres as a share of the
/// whole length, and each row is scaled to sum to 1.
fn weights(from: usize, to: usize, kernel: impl Fn(f32) -> f32) -> Vec<f32> {
    let centre = |pixel: usize, count: usize| (pixel as f32 + 0.5) / count as f32;
    let row = |target: usize| {
        let row =
            Vec::from_iter((0..from).map(|source| kernel((centre(source, from) - centre(target, to)).abs())));
        let total: f32 = row.iter().sum();
        row.into_iter().map(move |weight| weight / total)
    };
    (0..to).flat_map(row).collect()
}

fn matrix(values: Vec<f32>, rows: usize, device: &Device) -> Tensor<2> {
    let columns = values.len() / rows;
    Tensor::from_data(TensorData::new(values, [rows, columns]), device)
}

/// `[count, from, from]` to `[count, to, to]`.
fn separable(planes: Tensor<3>, to: usize, kernel: impl Fn(f32) -> f32) -> Tensor<3> {
    let [count, from, _] = planes.dims();
    let filter = matrix(weights(from, to, kernel), to, &planes.device());
    let rows = planes.reshape([count * from, from]).matmul(filter.clone().transpose());
    filter.unsqueeze().matmul(rows.reshape([count, from, to]))
}

/// Resizes `[count, from, from]` to `[count, to, to]` with a Gaussian that is `sigma` of the side wide.
pub(crate) fn blur(planes: Tensor<3>, to: usize, sigma: f32) -> Tensor<3> {
    // The tails are cut before they become subnormal numbers, which are slow.
    separable(planes, to, |distance| {
        if distance < 5.0 * sigma { (-0.5 * (distance / sigma).powi(2)).exp() } else { 0.0 }
    })
}

/// Enlarges `[count, from, from]` to `[count, to, to]` with a cubic B-spline, which has no kinks.
pub(crate) fn spline(planes: Tensor<3>, to: usize) -> Tensor<3> {
    let from = planes.dims()[1] as f32;
    separable(planes, to, |distance| {
        let cube = |reach: f32| (reach - distance * from).max(0.0).powi(3);
        cube(2.0) - 4.0 * cube(1.0)
    })
}

/// The cells of [`pool`] along each side.
const POOL_SIDE: usize = 3;
/// The cells of [`pool`].
pub(crate) const POOL_CELLS: usize = POOL_SIDE * POOL_SIDE;

/// Averages `[batch, side, side, channels]` over a coarse grid, giving `[batch, POOL_CELLS * channels]`.
pub(crate) fn pool(features: Tensor<4>) -> Tensor<2> {
    let [batch, side, _, channels] = features.dims();
    let reach = 0.5 / POOL_SIDE as f32 + 0.5 / side as f32;
    let along = weights(side, POOL_SIDE, |distance| (reach - distance).clamp(0.0, 1.0 / side as f32));
    let cells = along.chunks(side).flat_map(|rows| along.chunks(side).map(move |columns| (rows, columns)));
    let both = cells
        .flat_map(|(rows, columns)| rows.iter().flat_map(move |row| columns.iter().map(move |c| row * c)));
    let pooling = matrix(both.collect(), POOL_CELLS, &features.device()).unsqueeze::<3>();
    pooling.matmul(features.reshape([batch, side * side, channels])).reshape([batch, POOL_CELLS * channels])
}

/// The x and y of each pixel's centre, from -1 to 1: `[side * side, 2]`.
pub(crate) fn coordinates(side: usize, device: &Device) -> Tensor<2> {
    let centre = |pixel: usize| (2 * pixel + 1) as f32 / side as f32 - 1.0;
    matrix(
        (0..side * side).flat_map(|pixel| [centre(pixel % side), centre(pixel / side)]).collect(),
        side * side,
        device,
    )
}
