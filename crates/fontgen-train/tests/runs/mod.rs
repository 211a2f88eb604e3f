//! Tiny runs on the bundled source fonts.

use fontgen_data::{Glyph, NamedSet, PackFont, PackWriter, Split, spread};
use fontgen_models::{Method, bundled_sources};
use fontgen_train::{Outcome, TrainError, TrainJob, train};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use tempfile::TempDir;

pub(crate) const ALL_TRAIN: [Split; 3] = [Split::Train; 3];

pub(crate) static CHARACTERS: LazyLock<Vec<char>> =
    LazyLock::new(|| spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 24).copied().collect());
pub(crate) static FONTS: LazyLock<Vec<Vec<Glyph>>> = LazyLock::new(|| {
    let glyphs = |face: &fontgen_data::Face| {
        face.render(&CHARACTERS, 96).unwrap().into_iter().map(|g| g.unwrap().glyph).collect()
    };
    bundled_sources().0.iter().map(glyphs).collect()
});

/// A pack with one font for each split, and with `sparse` fonts of two characters.
pub(crate) fn write_pack(path: &Path, size: usize, splits: &[Split], sparse: usize) {
    let mut writer = PackWriter::create(path, size).unwrap();
    let fonts = splits.iter().map(|&split| (split, CHARACTERS.len())).chain(vec![(Split::Train, 2); sparse]);
    for (index, (split, count)) in fonts.enumerate() {
        let glyphs = Vec::from_iter(FONTS[index % 3][..count].iter().map(|glyph| glyph.resized(size)));
        let name = format!("font {index}");
        writer
            .add(
                PackFont { design: name.clone(), name, split, characters: CHARACTERS[..count].into() },
                &glyphs,
            )
            .unwrap();
    }
    writer.finish().unwrap();
}

pub(crate) fn job_for(method: Method, settings: &str, steps: u64) -> (TempDir, TrainJob) {
    let folder = tempfile::tempdir().unwrap();
    let [pack, config, run] = ["fonts.pack", "tiny.toml", "runs/first"].map(|name| folder.path().join(name));
    write_pack(&pack, 32, &ALL_TRAIN, 0);
    fs::write(&config, settings).unwrap();
    (folder, TrainJob { config: Some(config), steps: Some(steps), ..TrainJob::new(method, pack, run) })
}

pub(crate) fn configure(job: &TrainJob, text: &str) {
    fs::write(job.config.as_ref().unwrap(), text).unwrap();
}

pub(crate) fn run(job: &TrainJob) -> Result<Outcome, TrainError> {
    train(job, &AtomicBool::new(false), |_| {})
}

pub(crate) fn file(job: &TrainJob, name: &str) -> Vec<u8> {
    fs::read(job.folder.join(name)).unwrap()
}
