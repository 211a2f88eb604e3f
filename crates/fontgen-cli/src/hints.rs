//! Names the option or command that answers a library's error. The libraries know none.

use fontgen_data::{DataError, LabelCheck};
use fontgen_engine::EngineError;
use fontgen_eval::EvalError;
use fontgen_models::import::ImportFault;
use fontgen_models::{DeviceError, ModelError, TensorFileError};
use fontgen_pipeline::{PipelineError, ScanError};
use fontgen_train::TrainError;
use std::error::Error;

const ADD_SOURCE: &str = "`--source` adds a font";
const ONLY_MISSING: &str = "Use `--only-missing` for that";

/// The error's message, and then its hint if it has one.
pub(crate) fn message(error: &(dyn Error + 'static)) -> String {
    match hint(error) {
        Some(hint) => format!("{error}. {hint}"),
        None => error.to_string(),
    }
}

fn hint(error: &(dyn Error + 'static)) -> Option<String> {
    if let Some(error) = error.downcast_ref() {
        data(error)
    } else if let Some(error) = error.downcast_ref() {
        model(error)
    } else if let Some(error) = error.downcast_ref() {
        pipeline(error)
    } else if let Some(error) = error.downcast_ref() {
        train(error)
    } else if let Some(error) = error.downcast_ref() {
        eval(error)
    } else {
        device(error.downcast_ref()?)
    }
}

fn data(error: &DataError) -> Option<String> {
    let hint = match error {
        DataError::Unlabelled { .. } => "`--unlabelled` takes pictures under any name",
        DataError::UnlabelledInFolder { .. } => {
            "`--labels` gives that file, and `--unlabelled` takes pictures under any name"
        }
        DataError::NothingLeft { reason: LabelCheck::UNLIKE | LabelCheck::CROSSED_OUT, .. } => {
            "`--trust all` keeps it"
        }
        DataError::NotOwn { .. } => "`--force` replaces it",
        DataError::Pack { .. } => "`fontgen dataset` makes one",
        _ => return None,
    };
    Some(hint.into())
}

fn model(error: &ModelError) -> Option<String> {
    let hint = match error {
        ModelError::Data(error) => return data(error),
        ModelError::File { source: TensorFileError::Unreadable { kind: "model", .. }, .. } => {
            "`fontgen train` and `fontgen import` write models"
        }
        ModelError::ImportSettings { fault: ImportFault::NotForLfFont, .. } => {
            "Leave out `--em` and `--basis`"
        }
        ModelError::ImportSettings { fault: ImportFault::OnlyForLfFont, .. } => "Leave out `--decomposition`",
        ModelError::ImportSettings { fault: ImportFault::NoDecomposition, .. } => {
            "Give it with `--decomposition`"
        }
        ModelError::ImportSettings { fault: ImportFault::NoEm, .. } => "Give that size with `--em`",
        _ => return None,
    };
    Some(hint.into())
}

fn engine(error: &EngineError) -> Option<String> {
    match error {
        EngineError::Data(error) => data(error),
        EngineError::Model(error) => model(error),
        EngineError::UnknownReferences(_) | EngineError::NoSource(_) => Some(ADD_SOURCE.into()),
        _ => None,
    }
}

fn pipeline(error: &PipelineError) -> Option<String> {
    let hint = match error {
        PipelineError::Data(error) => return data(error),
        PipelineError::Model(error) => return model(error),
        PipelineError::Engine(error) => return engine(error),
        PipelineError::Photo { source: ScanError::NoTemplate, .. } => "`fontgen template` writes such pages",
        PipelineError::WholeFormat { .. }
        | PipelineError::WholeUfo { .. }
        | PipelineError::Incompletable { .. } => ONLY_MISSING,
        PipelineError::NothingMissing { .. } => "`--chars` chooses them, and `--replace` draws some again",
        PipelineError::NoOwnParts => "Leave out `--own-parts-only`",
        PipelineError::SameFamily(_) => "`--name` sets it",
        PipelineError::UnknownCharacters(_) => ADD_SOURCE,
        _ => return None,
    };
    Some(hint.into())
}

fn train(error: &TrainError) -> Option<String> {
    match error {
        TrainError::Data(error) => data(error),
        TrainError::Model(error) => model(error),
        TrainError::NoStartingModel { .. } => Some("`--init` names it".into()),
        TrainError::SizeMismatch { model, .. } => Some(format!("`fontgen dataset --size {model}` makes one")),
        _ => None,
    }
}

fn eval(error: &EvalError) -> Option<String> {
    let hint = match error {
        EvalError::Data(error) => return data(error),
        EvalError::Model(error) => return model(error),
        EvalError::Engine(error) => return engine(error),
        EvalError::OtherSize { .. } => "`--size` resizes all",
        EvalError::TooFewCharacters { .. } => "The options are `--characters`, `--references` and `--chars`",
        EvalError::NothingToTrainOn { .. } => "The options are `--characters` and `--seen-fonts`",
        _ => return None,
    };
    Some(hint.into())
}

fn device(error: &DeviceError) -> Option<String> {
    let hint = match error {
        DeviceError::NotBuilt => "Rebuild with `--features wgpu`, or use `--device cpu`",
        DeviceError::TchNotBuilt => {
            "Rebuild with `--features tch` (see docs/devices.md), or use `--device cpu`"
        }
        DeviceError::NotPresent | DeviceError::CudaNotPresent => "`--device cpu` needs none",
        _ => return None,
    };
    Some(hint.into())
}
