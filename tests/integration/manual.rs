//! The manual's commands run as they are written, and every command's help has an example.
#![cfg(all(feature = "cli", unix))]

use crate::common::{Folder, project, sample};

#[test]
fn each_page_runs_alone_and_after_the_others() {
    const PAGES: [&str; 4] = ["README.md", "docs/commands.md", "docs/database.md", "docs/tables.md"];
    for pages in PAGES[1..].chunks(1).chain([&PAGES[..]]) {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("data")).unwrap();
        folder.write("data/sample.pgn", sample());
        for page in pages {
            let text = std::fs::read_to_string(project(page)).unwrap();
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
