//! The Fréchet distance between two sets of features, in memory that does not grow with the sets.

use crate::EvalError;
use faer::{Mat, Side};

/// The running sums that give some vectors' mean and covariance.
#[derive(Clone, Debug)]
pub struct Moments {
    count: usize,
    /// One row.
    sum: Mat<f64>,
    products: Mat<f64>,
}

impl Moments {
    /// For vectors of `features` values, at least one.
    pub fn new(features: usize) -> Self {
        Self { count: 0, sum: Mat::zeros(1, features), products: Mat::zeros(features, features) }
    }

    /// Adds vectors, one after another.
    pub fn add(&mut self, vectors: &[f32]) {
        let (features, count) = (self.sum.ncols(), vectors.len() / self.sum.ncols());
        let rows = Mat::from_fn(count, features, |row, column| f64::from(vectors[row * features + column]));
        self.count += count;
        self.sum += Mat::<f64>::ones(1, count) * &rows;
        self.products += rows.transpose() * &rows;
    }

    /// Refuses so few images that their covariance is singular whatever they show.
    pub(crate) fn check_count(metric: &'static str, features: usize, images: usize) -> Result<(), EvalError> {
        if images > features { Ok(()) } else { Err(EvalError::TooFewImages { metric, features, images }) }
    }

    /// The squared Fréchet distance between two Gaussians with these means and unbiased covariances.
    pub fn distance(&self, other: &Self) -> Result<f64, EvalError> {
        if self.sum.ncols() != other.sum.ncols() {
            return Err(EvalError::Frechet("the features' lengths differ"));
        }
        Self::check_count("FID", self.sum.ncols(), self.count.min(other.count))?;
        let [(mean, covariance), (other_mean, other_covariance)] = [self, other].map(Self::gaussian);
        if !covariance.is_all_finite() || !other_covariance.is_all_finite() {
            return Err(EvalError::Frechet("a feature is not finite"));
        }
        // With Σ₁ = RRᵀ, the symmetric RᵀΣ₂R has the eigenvalues of Σ₁Σ₂. Rounding can take a zero below 0.
        let unsolved = |_| EvalError::Frechet("its eigenvalues do not converge");
        let eigen = covariance.self_adjoint_eigen(Side::Lower).map_err(unsolved)?;
        let (axes, variances) = (eigen.U(), eigen.S().column_vector());
        let root = Mat::from_fn(axes.nrows(), axes.ncols(), |row, axis| {
            axes[(row, axis)] * variances[axis].max(0.0).sqrt()
        });
        let joint = (root.transpose() * &other_covariance * &root)
            .self_adjoint_eigenvalues(Side::Lower)
            .map_err(unsolved)?;
        let shared: f64 = joint.iter().map(|value| value.max(0.0).sqrt()).sum();
        let spread = (covariance + other_covariance).diagonal().column_vector().sum();
        Ok(((mean - other_mean).squared_norm_l2() + spread - 2.0 * shared).max(0.0))
    }

    fn gaussian(&self) -> (Mat<f64>, Mat<f64>) {
        let mean = &self.sum / self.count as f64;
        let covariance = (&self.products - mean.transpose() * &self.sum) / (self.count - 1) as f64;
        (mean, covariance)
    }
}
