//! Bilinear sampling from gathers, which every backend has and can differentiate.

use burn::tensor::{Int, Tensor};

/// Reads `[batch, height, width, channels]` at `positions`, `[batch, count, 2]` as y and x in pixels, with
/// zero outside. Gives `[batch * count, channels]`.
pub(crate) fn sample(images: Tensor<4>, positions: Tensor<3>) -> Tensor<2> {
    let [batch, height, width, channels] = images.dims();
    // The two pixels on either side along one axis, with their shares.
    let neighbours = |axis: usize, size: usize| {
        let position = positions.clone().narrow(2, axis, 1);
        let before = position.clone().detach().floor();
        let share = position - before.clone();
        [(before.clone(), -share.clone() + 1.0), (before + 1.0, share)].map(|(pixel, share)| {
            let inside = pixel.clone().clamp(0.0, (size - 1) as f32);
            (inside.clone().int(), share * inside.equal(pixel).float())
        })
    };

    let items =
        Tensor::<1, Int>::arange(0..batch as i64, &images.device()).reshape([batch, 1, 1]) * height as i64;
    let (pixels, mut corners) = (images.reshape([batch * height * width, channels]), Vec::new());
    for (y, down) in neighbours(0, height) {
        for (x, across) in neighbours(1, width) {
            let indices = ((y.clone() + items.clone()) * width as i64 + x).flatten(0, 2);
            corners.push(pixels.clone().select(0, indices) * (down.clone() * across).flatten(0, 1));
        }
    }
    corners.into_iter().reduce(Tensor::add).expect("there are four corners")
}
