//! What a newcomer is told.

use crate::workspace::Workspace;

#[test]
fn every_command_has_an_example_and_is_completed() {
    let workspace = Workspace::new();
    let help = workspace.succeed("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = Vec::from_iter(listed.map_while(|line| line.split_whitespace().next()));
    assert!(commands.len() > 10 && help.contains("Examples:"), "{help}");
    let scripts =
        ["bash", "zsh", "fish", "powershell"].map(|shell| workspace.succeed(&format!("completions {shell}")));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = workspace.succeed(&format!("{command} --help"));
        let example =
            help.split_once("Example").map(|(_, rest)| rest.contains(&format!("  fontgen {command} ")));
        assert_eq!(example, Some(true), "{help}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}

#[test]
fn generate_alone_teaches_the_first_steps() {
    let (status, _, message) = Workspace::new().run("generate");
    assert!(status == 2 && message.contains("1. fontgen template -o sheet.pdf"), "{message}");
}
