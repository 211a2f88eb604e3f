//! One module for each subcommand.

pub(crate) mod bench;
pub(crate) mod dataset;
pub(crate) mod generate;
pub(crate) mod import;
pub(crate) mod info;
pub(crate) mod train;
