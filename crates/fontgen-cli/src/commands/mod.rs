//! One module for each subcommand.

pub(crate) mod bench;
pub(crate) mod complete;
pub(crate) mod completions;
pub(crate) mod dataset;
pub(crate) mod eval;
pub(crate) mod fontmix;
pub(crate) mod generate;
pub(crate) mod import;
pub(crate) mod info;
pub(crate) mod mix;
pub(crate) mod scan;
pub(crate) mod template;
pub(crate) mod train;
