//! Trains and scores a method that fontgen does not know. The method itself is in `weight_font.rs`.
//!
//!     fontgen dataset my-fonts/ --chars gb2312 --size 64 --test "Some Family" -o fonts.pack
//!     cargo run --release --example custom_method -- fonts.pack runs/weight-font

#![allow(clippy::print_stdout)]

mod weight_font;

use fontgen_eval::Benchmark;
use fontgen_models::Device;
use fontgen_train::{TrainJob, Trainer, train_with};
use std::sync::atomic::AtomicBool;
use weight_font::WeightTrainer;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [pack, run] = &arguments[..] else { return Err("give a pack and a run folder".into()) };

    let job = TrainJob::new(WeightTrainer::METHOD, pack, run);
    let outcome = train_with::<WeightTrainer>(&job, &AtomicBool::new(false), |_| {})?;

    let mut benchmark = Benchmark::new(pack);
    benchmark.models.push(("Weight-Font".into(), WeightTrainer::load(&outcome.model, &Device::flex())?));
    benchmark.classifies = false;
    println!("{}", benchmark.run(|_| {})?);
    Ok(())
}
