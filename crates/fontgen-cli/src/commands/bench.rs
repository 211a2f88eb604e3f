use crate::Common;
use crate::console::Console;
use fontgen_eval::{Bench, Timing, Work};
use fontgen_models::Method;
use fontgen_train::Preset;

/// Time generation and a training step on a device
#[derive(clap::Args)]
#[command(after_help = "The defaults take some minutes on a CPU, and 7 GB of memory.\n\n\
    Example:\n  fontgen bench dg-font --preset small --device cpu")]
pub(crate) struct Arguments {
    /// The methods [default: all]
    methods: Vec<Method>,
    /// The networks' sizes and batches: paper or small
    #[arg(long, default_value = "paper")]
    preset: Preset,
    /// Characters to generate; 0 skips generation
    #[arg(long, value_name = "N", default_value_t = Bench::default().characters)]
    characters: usize,
    /// How often to generate them
    #[arg(long, value_name = "N", default_value_t = Bench::default().rounds)]
    rounds: usize,
    /// Training steps to time; 0 skips training
    #[arg(long, value_name = "N", default_value_t = Bench::default().steps)]
    steps: usize,
    /// Print one JSON object for each result
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { methods, preset, characters, rounds, steps, json } = arguments;
    let methods = if methods.is_empty() { Method::ALL.to_vec() } else { methods };
    let bench = Bench {
        methods,
        preset,
        characters,
        rounds,
        steps,
        device: common.device.open()?,
        ..Bench::default()
    };
    bench.run(|timing @ Timing { method, work, seconds }| {
        let rate = characters as f64 / seconds;
        console.result(match work {
            _ if json => serde_json::json!(timing).to_string(),
            Work::Step => format!("{method}: a training step in {seconds:.3} s"),
            Work::SparseGeneration => {
                format!("{method}: without negligible basis fonts, {seconds:.3} s ({rate:.1} a second)")
            }
            _ => format!("{method}: {characters} characters in {seconds:.3} s ({rate:.1} a second)"),
        });
    })?;
    Ok(())
}
