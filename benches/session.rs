//! Times what an interactive program waits for: more characters from an open session, and a cancelled job.
//!
//!     cargo bench --bench session [-- FONT]
//!
//! With a font, the cancelled job is the completion of that font.

#![allow(clippy::print_stdout)]

use fontgen_data::{NamedSet, Observer, References};
use fontgen_engine::{Catalog, Device, DrawOptions, Engine, LearnOptions};
use fontgen_eval::median_seconds;
use fontgen_pipeline::{Adaptation, Extent, Job, PipelineError, Summary, complete, generate};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

const REFERENCES: &str = "examples/references/hand";
/// Moments at which a job is cancelled, spread evenly over its length.
const MOMENTS: u32 = 24;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::bundled(Catalog::bundled(), &Device::flex());
    let references = References::load(&[REFERENCES.into()], &engine.catalog().guides())?.into_vec();
    let observer = Observer::default();
    let session = engine.learn(&references, &LearnOptions::default(), &observer)?;
    let all = Vec::from_iter(NamedSet::Gb2312.characters());
    let mut batches = all.chunks(20).step_by(15);
    let draw =
        || session.draw(batches.next().unwrap_or_default(), &DrawOptions::default(), &observer).map(drop);
    println!("20 more characters: {:.3} s", median_seconds(21, draw)?);

    // Every stage is there, and the repeated work is cut short.
    let folder = tempfile::tempdir()?;
    let job = Job {
        characters: Some(all.iter().step_by(13).copied().collect()),
        adaptation: Adaptation::with_steps(5),
        ..Job::new([REFERENCES], folder.path().join("font.ttf"))
    };
    let slowest = match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(font) => {
            let job = Job { references: vec![font.into()], ..job };
            slowest_cancel(&job, |job| complete(job, Extent::Whole, |_| {}))?
        }
        None => slowest_cancel(&job, |job| generate(job, |_| {}))?,
    };
    println!("a cancelled job returns in at most {slowest:.3} s");
    Ok(())
}

fn slowest_cancel(job: &Job, run: fn(&Job) -> Result<Summary, PipelineError>) -> Result<f64, PipelineError> {
    let start = Instant::now();
    run(job)?;
    let length = start.elapsed();
    let mut slowest = 0.0_f64;
    for moment in 0..MOMENTS {
        let job = Job { cancel: Arc::default(), ..job.clone() };
        let cancelled = std::thread::scope(|scope| {
            scope.spawn(|| run(&job));
            std::thread::sleep(length * moment / MOMENTS);
            job.cancel.store(true, Ordering::Relaxed);
            Instant::now()
        });
        slowest = slowest.max(cancelled.elapsed().as_secs_f64());
    }
    Ok(slowest)
}
