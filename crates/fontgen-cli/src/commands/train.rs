use crate::Common;
use crate::console::Console;
use fontgen_models::Method;
use fontgen_train::{Event, Outcome, Preset, TrainJob, train};
use std::path::PathBuf;
use std::time::Duration;

/// Train a model, or resume a run
#[derive(clap::Args)]
#[command(after_help = "Ctrl-C saves and stops. The same command resumes.\n\n\
    Example:\n  fontgen train warp-font --data fonts.pack -o runs/first --preset small")]
pub(crate) struct Arguments {
    /// The method: warp-font, lf-font, dg-font or cf-font
    method: Method,
    /// A pack from `fontgen dataset`
    #[arg(long, value_name = "PACK")]
    data: PathBuf,
    /// The run folder
    #[arg(short, long, value_name = "RUN")]
    output: PathBuf,
    /// The settings to start from: paper or small [default: paper]
    #[arg(long)]
    preset: Option<Preset>,
    /// A TOML file that overrides some settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Start from this model file's weights
    #[arg(long, value_name = "MODEL")]
    init: Option<PathBuf>,
    /// The length of the whole schedule
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Save and stop after this long, wherever the schedule is
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<Duration>,
}

fn minutes(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(60.0 * text.parse::<f64>()?)?)
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { method, data, output: folder, preset, config, init, steps, minutes: time_limit } =
        arguments;
    let job = TrainJob {
        preset,
        config,
        init,
        steps,
        seed: common.seed,
        time_limit,
        device: common.device.open()?,
        ..TrainJob::new(method, data, folder)
    };

    let mut total = 0;
    let Outcome { step, steps, model, .. } =
        train(&job, crate::signals::stop_flag()?, |event| match event {
            Event::SkippedFont(name) => {
                console.note(format_args!("skipped {name}: it has too few CJK characters"))
            }
            Event::Started { step, steps } => {
                total = steps;
                if step > 0 {
                    console.note(format_args!("resuming after step {step}"));
                }
                console.progress("Training", step, total);
            }
            Event::Stepped { step, loss } => {
                console.status(format!("(loss {loss:.3})"));
                console.progress("Training", step, total);
            }
            _ => {}
        })?;
    if step < steps {
        console.note("stopped early: the same command resumes");
    }
    console.result(format_args!("{}: step {step} of {steps}", model.display()));
    Ok(())
}
