//! Runs the binary in a folder of its own.

use fontgen_data::{Face, Sheet};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

const FONTGEN: &str = env!("CARGO_BIN_EXE_fontgen");

pub(crate) const TRAIN: &str = "train warp-font --data fonts.pack --config tiny.toml";

/// A folder to run commands in, with one reference picture.
pub(crate) struct Workspace(pub(crate) TempDir);

impl Workspace {
    pub(crate) fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        let mut sheet = Sheet::new(200, 200);
        sheet
            .write(&Face::from_bytes(fontgen_assets_sources::KAI, 0).unwrap(), "永", 160.0, [20, 160])
            .unwrap();
        sheet.save(&workspace.0.path().join("hand/永.png")).unwrap();
        workspace
    }

    /// With a pack of three fonts, and the settings of a tiny network.
    pub(crate) fn for_training() -> Self {
        let workspace = Self::new();
        for (index, font) in fontgen_assets_sources::ALL.iter().enumerate() {
            workspace.write(&format!("{index}.woff2"), font);
        }
        workspace.write("tiny.toml", "save_every = 5\nmodel = { style_dims = 4, field_channels = 4, fine_channels = 4, coarse_channels = 4 }");
        let printed = workspace.succeed("dataset . --text 天地玄黄宇宙洪荒 --size 32 -o fonts.pack");
        assert_eq!(printed, "fonts.pack: 24 glyphs of 3 fonts at 32 px\n");
        workspace
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Like [`command`](Self::command), after the shell has run `limits`.
    #[cfg(unix)]
    pub(crate) fn limited(&self, limits: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        command
            .arg("-c")
            .arg(format!("{limits}; exec \"$0\" {arguments}"))
            .arg(FONTGEN)
            .current_dir(self.0.path());
        command
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_default()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(FONTGEN);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// The exit status, standard output and standard error.
    pub(crate) fn run(&self, arguments: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
    }

    pub(crate) fn succeed(&self, arguments: &str) -> String {
        let (status, printed, errors) = self.run(arguments);
        assert_eq!(status, 0, "{arguments}: {errors}");
        printed
    }
}
