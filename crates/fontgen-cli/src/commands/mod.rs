//! One module for each subcommand.

pub(crate) mod dataset;
pub(crate) mod train;
