//! The `fontgen` command: arguments, progress and messages.

mod characters;
mod choice;
mod commands;
mod console;
mod drawing;
mod hints;
mod own_parts;
mod signals;
mod trust;

use clap::{Parser, Subcommand};
use commands::{
    bench, complete, completions, dataset, eval, fontmix, generate, import, info, mix, scan, template, train,
};
use console::Console;
use fontgen_models::DeviceChoice;
use std::process::ExitCode;

/// Networks free and allocate megabytes in every layer, which the system allocator hands back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By default mimalloc hands blocks of 32 MB back too, and clearing them again takes a third of a large step.
fn keep_freed_memory() {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, i32::MAX.into());
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 10_000);
}

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A few sample glyphs in, a whole installable Chinese, Japanese or Korean font out.
#[derive(Parser)]
#[command(name = "fontgen", version)]
#[command(after_help = "Examples:\n  \
    fontgen template -o sheet.pdf            # print it, fill it in and photograph it\n  \
    fontgen generate photo.jpg -o me.ttf     # your handwriting as a font\n  \
    fontgen complete some.ttf -o whole.ttf   # a font's missing characters")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Where to compute: auto, cpu, wgpu, tch or tch-cuda
    #[arg(long, global = true, default_value = "auto")]
    device: DeviceChoice,
    /// The seed of everything random [default: 0]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 63))]
    seed: Option<u64>,
    /// Show no progress and no notes
    #[arg(short, long, global = true)]
    quiet: bool,
}

/// For the commands that write a file.
#[derive(clap::Args)]
struct Overwrite {
    /// Replace the output even if it is not a file of this kind that fontgen wrote
    #[arg(long)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Arguments),
    Complete(complete::Arguments),
    Template(template::Arguments),
    Scan(scan::Arguments),
    Mix(mix::Arguments),
    Dataset(dataset::Arguments),
    Train(train::Arguments),
    Eval(Box<eval::Arguments>),
    Fontmix(fontmix::Arguments),
    Import(import::Arguments),
    Info(info::Arguments),
    Bench(bench::Arguments),
    Completions(completions::Arguments),
}

/// The HEIC decoder panics on some damaged files. The library makes an error of that, which says it better.
fn hide_decoder_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|place| ["rust_h265", "heif-oxide"].iter().any(|name| place.file().contains(name)))
        {
            report(panic);
        }
    }));
}

fn main() -> ExitCode {
    keep_freed_memory();
    hide_decoder_panics();
    let Arguments { command, common } = Arguments::parse();
    let console = Console::new(common.quiet);
    let result = match command {
        Command::Generate(arguments) => generate::run(arguments, &common, &console),
        Command::Complete(arguments) => complete::run(arguments, &common, &console),
        Command::Template(arguments) => template::run(arguments, &console),
        Command::Scan(arguments) => scan::run(arguments, &console),
        Command::Mix(arguments) => mix::run(arguments, &common, &console),
        Command::Eval(arguments) => eval::run(*arguments, &common, &console),
        Command::Fontmix(arguments) => fontmix::run(arguments, &common, &console),
        Command::Dataset(arguments) => dataset::run(arguments, &console),
        Command::Import(arguments) => import::run(arguments, &console),
        Command::Bench(arguments) => bench::run(arguments, &common, &console),
        Command::Completions(arguments) => completions::run(arguments, &console),
        Command::Info(arguments) => info::run(arguments, &console),
        Command::Train(arguments) => train::run(arguments, &common, &console),
    };
    match result.and_then(|()| console.finish()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console.error(hints::message(error.as_ref()));
            ExitCode::FAILURE
        }
    }
}
