//! A loss as its named terms.

use crate::trainer::Losses;
use burn::tensor::{Gradients, Tensor};

/// The weighted terms of one loss.
#[derive(Debug, Default)]
pub struct Terms(Vec<(&'static str, Option<Tensor<1>>)>);

impl Terms {
    /// A term with no weight is logged as 0, and not computed.
    pub fn add(&mut self, name: &'static str, weight: f64, term: impl FnOnce() -> Tensor<1>) {
        self.add_if(name, weight, || Some(term()));
    }

    /// Likewise for a term that some steps do not have.
    pub fn add_if(&mut self, name: &'static str, weight: f64, term: impl FnOnce() -> Option<Tensor<1>>) {
        self.0.push((name, (weight != 0.0).then(term).flatten().map(|term| term * weight)));
    }

    /// The gradients of their sum.
    ///
    /// # Panics
    ///
    /// If no term has a weight.
    pub fn backward(&self) -> Gradients {
        let terms = self.0.iter().filter_map(|(_, term)| term.clone());
        terms.reduce(Tensor::add).expect("a checked recipe has a term with weight").backward()
    }

    /// Each term's value.
    pub fn values(&self) -> Losses {
        self.0.iter().map(|(name, term)| (*name, term.clone().map_or(0.0, Tensor::into_scalar))).collect()
    }

    /// A step's log, with `earlier` values between the total and these terms. A discriminator's go there, as
    /// its step is first: the first value that is not finite is then the cause of the others.
    pub fn report(&self, earlier: Losses, gradient_norm: f32) -> Losses {
        let values = self.values();
        let total = values.iter().map(|(_, value)| value).sum();
        [vec![("loss", total)], earlier, values, vec![("gradient_norm", gradient_norm)]].concat()
    }
}

/// From terms that are weighted already.
impl FromIterator<(&'static str, Tensor<1>)> for Terms {
    fn from_iter<I: IntoIterator<Item = (&'static str, Tensor<1>)>>(terms: I) -> Self {
        Self(terms.into_iter().map(|(name, term)| (name, Some(term))).collect())
    }
}
