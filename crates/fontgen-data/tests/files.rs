//! Finished work is not lost when it cannot be put in place.

use fontgen_data::{DataError, OutputFile, OutputFolder};
use std::fs;

#[test]
fn a_file_that_cannot_replace_its_target_is_kept_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let file = OutputFile::with_contents(&path("v1.2.ttf"), b"finished").unwrap();
    fs::write(path("v1.2 (2).ttf"), "earlier").unwrap();
    // No system renames a file onto a folder, as Windows does not onto an open file.
    fs::create_dir(path("v1.2.ttf")).unwrap();

    let Err(DataError::KeptAside { kept, .. }) = file.commit() else { panic!("it should be kept aside") };
    assert_eq!(kept, path("v1.2 (3).ttf"));
    assert!(fs::read(kept).unwrap() == b"finished" && fs::read(path("v1.2 (2).ttf")).unwrap() == b"earlier");
}

#[test]
fn a_folder_that_was_filled_in_the_meantime_is_not_touched() {
    let folder = tempfile::tempdir().unwrap();
    let output = OutputFolder::create(folder.path()).unwrap();
    output.write("a.png", Ok(b"new".into())).unwrap();
    fs::write(folder.path().join("a.png"), "theirs").unwrap();
    assert!(matches!(output.commit(), Err(DataError::Occupied { .. })));
    assert_eq!(fs::read(folder.path().join("a.png")).unwrap(), b"theirs");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
