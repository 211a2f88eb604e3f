//! The README's sample references.

use fontgen_pipeline::{Adaptation, Job, characters_in, generate};

#[test]
fn a_thin_even_pen_is_not_drawn_from_the_serif_source() {
    let folder = tempfile::tempdir().unwrap();
    let job = Job {
        characters: Some(characters_in("字")),
        adaptation: Adaptation::with_steps(0),
        ..Job::new(["examples/references/hand"], folder.path().join("hand.ttf"))
    };
    let summary = generate(&job, |_| {}).unwrap();
    assert_eq!((summary.references, summary.sources.len()), (16, 1));
    assert_ne!(summary.sources[0], "Fontgen Serif");
}
