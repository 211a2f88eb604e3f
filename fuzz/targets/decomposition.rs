//! Any bytes as a table of components, with its primals after a zero byte, and as a stored table.

#![no_main]

use fontgen_data::{CharSet, Decomposition};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let write = |bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        file
    };
    let files = Vec::from_iter(bytes.splitn(2, |&byte| byte == 0).map(write));
    let read = Decomposition::read(files[0].path(), files.get(1).map(|file| file.path()));
    for table in read.into_iter().chain(Decomposition::from_bytes(bytes)) {
        assert_eq!(Decomposition::from_bytes(&table.to_bytes()).as_ref(), Some(&table));
        let characters = CharSet::from_iter(table.characters());
        assert_eq!(table.covering(&characters, &characters).count(), characters.len());
    }
});
