//! What a model file says beside its weights. `docs/formats.md` describes it.

use crate::cf_font::{Basis, CfFont, Fusion};
use crate::dg_font::DgFontConfig;
use crate::lf_font::{Ablation, LfFontConfig};
use crate::tensor_file::Attachments;
use crate::warp_font::WarpFontConfig;
use crate::{Device, Model, ModelError, TensorFile, TensorFileError};
use fontgen_data::{Decomposition, Framing, StoredFont};
use serde::{Deserialize, Serialize};

const DECOMPOSITION: &str = "decomposition";

#[derive(Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
#[allow(clippy::enum_variant_names, reason = "the methods' own names")]
pub(crate) enum Header {
    WarpFont {
        config: WarpFontConfig,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        second_phase: bool,
    },
    LfFont {
        config: LfFontConfig,
        framing: Framing,
        factorised: bool,
        #[serde(default)]
        ablation: Ablation,
    },
    DgFont {
        config: DgFontConfig,
        framing: Framing,
    },
    CfFont {
        config: DgFontConfig,
        framing: Framing,
        fusion: Fusion,
        basis: Vec<String>,
        carries_basis: bool,
    },
}

/// The header of a method from another crate.
#[derive(Serialize, Deserialize)]
pub(crate) struct CustomHeader<C> {
    pub(crate) method: String,
    pub(crate) config: C,
}

impl Header {
    /// `None` for a custom model.
    pub(crate) fn of(model: &Model) -> Option<Self> {
        let framing = model.framing();
        Some(match model {
            Model::WarpFont(network) => {
                Self::WarpFont { config: *network.config(), second_phase: network.is_second_phase() }
            }
            Model::LfFont(network) => Self::LfFont {
                config: *network.config(),
                framing,
                factorised: network.is_factorised(),
                ablation: network.ablation(),
            },
            Model::DgFont(network) => Self::DgFont { config: *network.config(), framing },
            Model::CfFont(CfFont { network, basis, fusion, .. }) => Self::CfFont {
                config: *network.config(),
                framing,
                fusion: *fusion,
                basis: basis.names(),
                carries_basis: !basis.carried_fonts().is_empty(),
            },
            Model::Custom(_) => return None,
        })
    }

    /// The model with its parameters not yet allocated. It takes what it needs from `attachments`.
    pub(crate) fn model(
        self,
        attachments: &mut Attachments,
        device: &Device,
    ) -> Result<Model, TensorFileError> {
        let invalid = |error: ModelError| TensorFile::MODEL.unreadable(error);
        let dg_font = |config: DgFontConfig, framing: Framing| {
            let mut network = config.init(0, device).map_err(invalid)?;
            network.framing = framing;
            Ok(network)
        };
        let model = match self {
            Self::WarpFont { config, second_phase } => {
                let network = config.init(0, device).map_err(invalid)?;
                Model::WarpFont(if second_phase { network.into_second_phase(0) } else { network })
            }
            Self::LfFont { config, framing, factorised, ablation } => {
                let decomposition = take(attachments, DECOMPOSITION, Decomposition::from_bytes)?;
                let mut network = config.init(decomposition, 0, device).map_err(invalid)?.ablated(ablation);
                network.framing = framing;
                Model::LfFont(if factorised { network.with_new_factors(0) } else { network })
            }
            Self::DgFont { config, framing } => Model::DgFont(dg_font(config, framing)?),
            Self::CfFont { config, framing, fusion, basis, carries_basis } => {
                let network = dg_font(config, framing)?;
                let basis = if carries_basis {
                    carried_basis(basis, config.size, attachments)?
                } else {
                    Basis::named(&basis).ok_or_else(|| TensorFileError::UnknownBasis(basis.join(", ")))?
                };
                let gauge = network.generator.encoder.clone();
                Model::CfFont(CfFont::new(network, gauge, basis, fusion).map_err(invalid)?)
            }
        };
        if model.framing().is_valid() {
            Ok(model)
        } else {
            Err(TensorFile::MODEL.unreadable("its `em` is out of range"))
        }
    }
}

/// What is too large for the header.
pub(crate) fn attachments_of(model: &Model) -> Attachments {
    match model {
        Model::LfFont(network) => [(DECOMPOSITION.to_owned(), network.decomposition().to_bytes())].into(),
        Model::CfFont(model) => {
            let fonts = model.basis.carried_fonts().iter().enumerate();
            fonts.map(|(index, font)| (basis_name(index), font.to_bytes())).collect()
        }
        _ => Attachments::new(),
    }
}

fn basis_name(index: usize) -> String {
    format!("basis.{index}")
}

fn carried_basis(
    names: Vec<String>,
    size: usize,
    attachments: &mut Attachments,
) -> Result<Basis, TensorFileError> {
    let font = |(index, name)| {
        take(attachments, &basis_name(index), |bytes| StoredFont::from_bytes(name, size, bytes))
    };
    Ok(Basis::carried(names.into_iter().enumerate().map(font).collect::<Result<_, _>>()?))
}

fn take<T>(
    attachments: &mut Attachments,
    name: &str,
    read: impl FnOnce(&[u8]) -> Option<T>,
) -> Result<T, TensorFileError> {
    let bytes =
        attachments.remove(name).ok_or_else(|| TensorFileError::Tensors(format!("{name} is missing")))?;
    read(&bytes).ok_or_else(|| TensorFileError::Tensors(format!("{name} is damaged")))
}
