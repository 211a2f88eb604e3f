//! The factorisation of a feature into a style's part and a component's.

use super::{Features, LfFontConfig};
use crate::nn::{Init, Initialiser};
use burn::module::{Module, Param};
use burn::tensor::Tensor;

/// `z_j = w_j * feature + b_j` for each factor `j`.
#[derive(Module, Debug)]
pub(super) struct Factor {
    /// `[factors, channels]`
    w: Param<Tensor<2>>,
    b: Param<Tensor<1>>,
}

/// Each pair is for the `skip` level and then the `last`.
#[derive(Module, Debug)]
pub(super) struct Factors {
    pub(super) style: [Factor; 2],
    pub(super) component: [Factor; 2],
}

impl Factor {
    /// The mean of `(z - mean z)²`, given each channel's mean squared deviation of the feature.
    pub(super) fn variance(&self, feature_variance: Tensor<2>) -> Tensor<1> {
        (self.w.val().square() * feature_variance).mean()
    }

    /// `Σ_j z_j * other_j`, multiplied out so that no map is held once for each factor.
    fn times(&self, own: Tensor<4>, other: &Self, others: Tensor<4>) -> Tensor<4> {
        let [(w, b), (other_w, other_b)] =
            [self, other].map(|factor| (factor.w.val(), factor.b.val().unsqueeze_dim(1)));
        let sum = |a: &Tensor<2>, b: &Tensor<2>| (a.clone() * b.clone()).sum_dim(0).unsqueeze::<4>();
        let slope = own.clone() * sum(&w, &other_w) + sum(&b, &other_w);
        others * slope + (own * sum(&w, &other_b) + sum(&b, &other_b))
    }
}

impl Factors {
    pub(super) fn new(config: &LfFontConfig, init: &mut Init) -> Self {
        let initialiser = Initialiser::Normal(config.factor_gain as f32);
        let mut pair = || {
            [4, 8].map(|width| Factor {
                w: init.param([config.factors, width * config.style_channels], initialiser),
                b: init.param([config.factors], initialiser),
            })
        };
        Self { style: pair(), component: pair() }
    }

    pub(super) fn recombine(&self, style: Features, component: Features) -> Features {
        Features {
            skip: self.style[0].times(style.skip, &self.component[0], component.skip),
            last: self.recombine_last(style.last, component.last),
        }
    }

    pub(super) fn recombine_last(&self, style: Tensor<4>, component: Tensor<4>) -> Tensor<4> {
        self.style[1].times(style, &self.component[1], component)
    }
}
