//! Fixed linear maps that treat rows and columns alike: enlarging, mirrored borders and averaging.

use crate::buffer::{Buffer, View, for_channels};
use crate::operation::{Operation, apply};
use burn::tensor::{IndexingUpdateOp, Int, Tensor};
use fearless_simd::Level;

/// Repeats each pixel `factor` times in both directions, then mirrors `border` pixels out at each edge,
/// without repeating the edge itself.
///
/// # Panics
///
/// If the border is as wide as the enlarged image.
pub fn enlarge(input: Tensor<4>, factor: usize, border: usize) -> Tensor<4> {
    let [_, height, width, _] = input.dims();
    assert!(border < factor * height.min(width), "the border exceeds the image");
    apply(Remap::Enlarge { factor, border }, [input])
}

/// The mean of each 2×2 block. An odd last row or column is dropped.
pub fn average_pool(input: Tensor<4>) -> Tensor<4> {
    apply(Remap::Halve, [input])
}

/// The mean of the pixels that each 3×3 window has within the image.
pub fn neighbourhood_mean(input: Tensor<4>) -> Tensor<4> {
    apply(Remap::Smooth, [input])
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Remap {
    Enlarge {
        factor: usize,
        border: usize,
    },
    Halve,
    Smooth,
    /// Before and after the convolution in [`mirrored_conv2d`](crate::mirrored_conv2d), which explains them.
    Extend,
    Trim,
}

/// An output position, an input position, and how much the one takes of the other.
type Link = (usize, usize, f32);

impl Remap {
    /// The links along an axis of `size` pixels, in the order of the output, and its size.
    fn links(self, size: usize) -> (Vec<Link>, usize) {
        let copying = |origins: &mut dyn Iterator<Item = usize>| {
            origins.enumerate().map(|(to, from)| (to, from, 1.0)).collect()
        };
        let links: Vec<Link> = match self {
            Self::Enlarge { factor, border } => {
                let last = size * factor - 1;
                copying(
                    &mut (0..=last + 2 * border)
                        .map(|at| (last - last.abs_diff(at.abs_diff(border))) / factor),
                )
            }
            Self::Halve => (0..size / 2 * 2).map(|from| (from / 2, from, 0.5)).collect(),
            Self::Smooth => {
                let near = |to: usize| to.saturating_sub(1)..size.min(to + 2);
                (0..size)
                    .flat_map(|to| near(to).map(move |from| (to, from, 1.0 / near(to).len() as f32)))
                    .collect()
            }
            Self::Extend => {
                copying(&mut [1, 0, 0].into_iter().chain(0..size).chain([size - 1, size - 1, size - 2]))
            }
            Self::Trim => {
                let (first, last) =
                    ([(0, 1, 1.0), (0, 3, -1.0)], [(size - 9, size - 2, 1.0), (size - 9, size - 4, -1.0)]);
                [first.into(), copying(&mut (4..size - 4)), last.into()].concat()
            }
        };
        let outputs = links.last().map_or(0, |(to, ..)| to + 1);
        (links, outputs)
    }
}

/// An array of shape `dims` that takes from `input` along the links of the rows and of the columns.
fn follow(level: Level, input: View, dims: [usize; 4], [rows, columns]: [Vec<Link>; 2]) -> Buffer {
    Buffer::build(dims, dims[1], |item, _, output| {
        for_channels!(
            level,
            _simd,
            channels = dims[3],
            for &(to, from, down) in &rows {
                let (output, input) = (
                    &mut output[to * dims[2] * channels..],
                    &input.item(item)[from * input.dims[2] * channels..],
                );
                for &(to, from, across) in &columns {
                    let pixel = output[to * channels..][..channels]
                        .iter_mut()
                        .zip(&input[from * channels..][..channels]);
                    pixel.for_each(|(output, value)| *output += down * across * value);
                }
            }
        );
    })
}

impl Operation<1> for Remap {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        [1, 2].into_iter().fold(input, |input, axis| {
            let (mut dims, mut along, device) = (input.dims(), [1; 4], &input.device());
            let (links, size) = self.links(dims[axis]);
            let indices = |end: fn(&Link) -> usize| {
                Tensor::<1, Int>::from_data(&Vec::from_iter(links.iter().map(end))[..], device)
            };
            let taken = input.select(axis, indices(|link| link.1));
            if links.len() == size {
                return taken;
            }
            (dims[axis], along[axis]) = (size, links.len());
            let shares = Tensor::<1>::from_data(&Vec::from_iter(links.iter().map(|link| link.2))[..], device)
                .reshape(along);
            Tensor::zeros(dims, device).select_assign(
                axis,
                indices(|link| link.0),
                taken * shares,
                IndexingUpdateOp::Add,
            )
        })
    }

    #[cfg(feature = "tch")]
    fn libtorch(self, [input]: &[tch::Tensor; 1]) -> Option<tch::Tensor> {
        match self {
            Self::Enlarge { factor, border } => {
                Some(crate::libtorch::functions::enlarge(input, factor, border))
            }
            Self::Halve => Some(crate::libtorch::functions::average_pool(input)),
            _ => None,
        }
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        let [batch, height, width, channels] = input.dims;
        let [(rows, height), (columns, width)] = [height, width].map(|size| self.links(size));
        follow(level, input, [batch, height, width, channels], [rows, columns])
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        let reversed = |axis: usize| {
            self.links(input.dims[axis]).0.into_iter().map(|(to, from, share)| (from, to, share)).collect()
        };
        [Some(follow(level, grad, input.dims, [1, 2].map(reversed)))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches, values};
    use burn::tensor::Device;

    #[test]
    fn all_match_their_definitions_on_odd_shapes() {
        let mut cases = Cases::new(12);
        for channels in [1, 3, 8, 16, 21, 32, 70] {
            let dims = [cases.size(1..=3), cases.size(10..=33), cases.size(10..=33), channels];
            let enlarge = Remap::Enlarge { factor: cases.size(1..=2), border: cases.size(0..=3) };
            for remap in [enlarge, Remap::Halve, Remap::Smooth, Remap::Extend, Remap::Trim] {
                assert_kernel_matches(remap, [cases.tensor(dims, 1.0)]);
            }
        }
    }

    #[test]
    fn the_border_mirrors_the_enlarged_image_and_pooling_averages() {
        let image = Tensor::<1, Int>::arange(0..6, &Device::flex()).float().reshape([1, 2, 3, 1]);
        assert_eq!(values(enlarge(image.clone(), 1, 1))[..5], [4.0, 3.0, 4.0, 5.0, 4.0]);
        assert_eq!(
            values(enlarge(image.clone(), 2, 2))[10..20],
            [1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0]
        );
        assert_eq!(values(average_pool(image)), [2.0]);
    }
}
