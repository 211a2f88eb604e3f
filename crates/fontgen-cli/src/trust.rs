//! The option that keeps references which fail their check.

use fontgen_data::{Trust, characters_in};

#[derive(clap::Args)]
pub(crate) struct TrustOption {
    /// Keep the writing of these characters, or `all`, even if it looks like another character, crossed out or cut off
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    trust: Option<String>,
}

impl TrustOption {
    pub(crate) fn choice(&self) -> Trust {
        match self.trust.as_deref().unwrap_or_default() {
            "all" => Trust::All,
            characters => Trust::Only(characters_in(characters)),
        }
    }
}
