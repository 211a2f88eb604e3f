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

/// Filters `[count, from, from]` by one `[to, from]` matrix for each axis.
fn filter(planes: Tensor<3>, down: Tensor<2>, across: Tensor<2>) -> Tensor<3> {
    let ([count, from, _], [to, _]) = (planes.dims(), across.dims());
    let rows = planes.reshape([count * from, from]).matmul(across.transpose());
    down.unsqueeze().matmul(rows.reshape([count, from, to]))
}

fn separable(planes: Tensor<3>, to: usize, kernel: impl Fn(f32) -> f32) -> Tensor<3> {
    let both = matrix(weights(planes.dims()[1], to, kernel), to, &planes.device());
    filter(planes, both.clone(), both)
}

/// The tails are cut before they become subnormal numbers, which are slow.
fn gaussian(sigma: f32) -> impl Fn(f32) -> f32 {
    move |distance| if distance < 5.0 * sigma { (-0.5 * (distance / sigma).powi(2)).exp() } else { 0.0 }
}

/// Resizes `[count, from, from]` to `[count, to, to]` with a Gaussian that is `sigma` of the side wide.
pub fn blur(planes: Tensor<3>, to: usize, sigma: f32) -> Tensor<3> {
    separable(planes, to, gaussian(sigma))
}

/// The gradient of blurred `[count, side, side]` planes, per `sigma`: `[count, 2, side, side]`, x first.
pub(crate) fn slopes(planes: Tensor<3>, sigma: f32) -> Tensor<4> {
    let (side, device) = (planes.dims()[1], planes.device());
    let smooth = weights(side, side, gaussian(sigma));
    let offset = |at: usize| ((at % side) as f32 - (at / side) as f32) / (side as f32 * sigma);
    let derivative = Vec::from_iter(smooth.iter().enumerate().map(|(at, weight)| weight * offset(at)));
    let [smooth, derivative] = [smooth, derivative].map(|values| matrix(values, side, &device));
    let across = filter(planes.clone(), smooth.clone(), derivative.clone());
    Tensor::stack(vec![across, filter(planes, derivative, smooth)], 1)
}

/// Enlarges `[count, from, from]` to `[count, to, to]` with a cubic B-spline, which has no kinks.
pub fn spline(planes: Tensor<3>, to: usize) -> Tensor<3> {
    let from = planes.dims()[1] as f32;
    separable(planes, to, |distance| {
        let cube = |reach: f32| (reach - distance * from).max(0.0).powi(3);
        cube(2.0) - 4.0 * cube(1.0)
    })
}

/// Resizes `[count, from, from]` to `[count, to, to]` between the nearest pixels' centres, without antialiasing.
pub fn bilinear(planes: Tensor<3>, to: usize) -> Tensor<3> {
    let from = planes.dims()[1] as f32;
    separable(planes, to, |distance| (1.0 - distance * from).max(0.0))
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
