//! A loss as its named terms.

use crate::trainer::Losses;
use burn::tensor::{Gradients, Tensor};

/// The weighted terms of one loss.
#[derive(Default)]
pub(crate) struct Terms(Vec<(&'static str, Option<Tensor<1>>)>);

impl Terms {
    /// A term with no weight is logged as 0, and not computed.
    pub(crate) fn add(&mut self, name: &'static str, weight: f64, term: impl FnOnce() -> Tensor<1>) {
        self.add_if(name, weight, || Some(term()));
    }

    /// Likewise for a term that some steps do not have.
    pub(crate) fn add_if(
        &mut self,
        name: &'static str,
        weight: f64,
        term: impl FnOnce() -> Option<Tensor<1>>,
    ) {
        self.0.push((name, (weight != 0.0).then(term).flatten().map(|term| term * weight)));
    }

    pub(crate) fn backward(&self) -> Gradients {
        let terms = self.0.iter().filter_map(|(_, term)| term.clone());
        terms.reduce(Tensor::add).expect("a checked recipe has a term with weight").backward()
    }

    pub(crate) fn values(&self) -> Losses {
        self.0.iter().map(|(name, term)| (*name, term.clone().map_or(0.0, Tensor::into_scalar))).collect()
    }

    /// A round's log, for a generator's terms. The discriminator's are first, as its step is: the first
    /// value that is not finite is then the cause of the others.
    pub(crate) fn report(&self, discriminator: Losses, gradient_norm: f32) -> Losses {
        let values = self.values();
        let total = values.iter().map(|(_, value)| value).sum();
        [vec![("loss", total)], discriminator, values, vec![("gradient_norm", gradient_norm)]].concat()
    }
}
