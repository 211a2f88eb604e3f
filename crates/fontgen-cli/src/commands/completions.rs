use crate::console::Console;
use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script that completes fontgen's commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    fontgen completions bash > ~/.local/share/bash-completion/completions/fontgen\n  \
    fontgen completions fish > ~/.config/fish/completions/fontgen.fish")]
pub(crate) struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(Arguments { shell }: Arguments, console: &Console) -> crate::Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Arguments::command(), "fontgen", &mut script);
    console.result(String::from_utf8(script)?);
    Ok(())
}
