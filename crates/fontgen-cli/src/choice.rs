//! An option that takes one of a few names.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Use it with `ignore_case`.
pub(crate) fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |given| {
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given)).expect("clap has checked it").1
    })
}
