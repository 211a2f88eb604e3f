//! Writes a template to print, and makes a font from a photo of a filled one.
//!
//!     cargo run --release --example handwriting

#![allow(clippy::print_stdout)]

use fontgen_pipeline::{Job, Paper, PipelineError, Script, Template, generate, write_template};

fn main() -> Result<(), PipelineError> {
    write_template(&Template::covering(Script::Han, Template::PER_PAGE)?, Paper::A4, "sheet.pdf".as_ref())?;

    let photo = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/references/photo.jpg");
    let summary = generate(&Job { proof: Some("me.html".into()), ..Job::new([photo], "me.ttf") }, |_| {})?;
    println!(
        "me.ttf: {} characters, {} of them as written. Open me.html",
        summary.characters, summary.references
    );
    Ok(())
}
