//! The connected parts of a picture.

/// The pixels of each part of `mask`, which is rows of `width`. Pixels join along their sides.
pub fn islands(width: usize, mut mask: Vec<bool>) -> impl Iterator<Item = Vec<usize>> {
    (0..mask.len()).filter_map(move |start| {
        let mut pixels = std::mem::take(&mut mask[start]).then(|| vec![start])?;
        let mut done = 0;
        while let Some(&at) = pixels.get(done) {
            let beside = [(at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1)];
            let neighbours = beside.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten();
            pixels.extend(neighbours.filter(|&next| mask.get_mut(next).is_some_and(std::mem::take)));
            done += 1;
        }
        Some(pixels)
    })
}
