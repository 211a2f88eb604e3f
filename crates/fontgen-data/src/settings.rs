//! Checks of the values in jobs and configs.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A setting has a value that it may not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{setting}` must be {rule}")]
pub struct SettingError {
    /// The setting's name.
    pub setting: &'static str,
    /// What it must be, such as "from 1 to 32, not 0".
    pub rule: String,
}

/// `Ok` if `value` is within `range`.
pub fn check_range<T: PartialOrd + Display>(
    setting: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(SettingError { setting, rule: format!("from {} to {}, not {value}", range.start(), range.end()) })
}
