//! The manual's commands run as they are written, and every command's help has an example.
#![cfg(all(feature = "cli", unix))]

use crate::common::{Folder, project, sample};

#[test]
fn the_examples_of_the_manual_run() {
    for page in ["README.md", "docs/commands.md", "docs/database.md", "docs/tables.md"] {
        let (text, folder) = (std::fs::read_to_string(project(page)).unwrap(), Folder::new());
        std::fs::create_dir(folder.path("data")).unwrap();
        folder.write("data/sample.pgn", sample());
        let blocks = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
        let commands = blocks.flat_map(|line| line.split(" && "));
        let lines: Vec<&str> = commands.filter(|line| !line.starts_with("cargo ")).collect();
        assert!(lines.len() > 2);
        for line in lines {
            let ran = folder.shell(&format!("set -o pipefail; {line}"));
            assert_eq!(ran.code, Some(0), "{line}: {}", ran.said);
        }
    }
}

#[test]
fn every_help_has_an_example() {
    let folder = Folder::new();
    let help = folder.ok("--help");
    let listed = help
        .text()
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> =
        listed.filter(|&command| command != "help").chain(["token encode", "token decode", ""]).collect();
    assert!(commands.len() > 12);
    for command in commands {
        assert!(folder.ok(&format!("{command} --help")).text().contains("Example"), "{command}");
    }
}
