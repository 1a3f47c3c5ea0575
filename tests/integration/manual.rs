//! The manual's commands run as they are written, and every command's help has an example.
#![cfg(all(feature = "cli", unix))]

use crate::common::{Folder, project, sample};

#[test]
fn each_page_runs_alone_and_after_the_others() {
    const PAGES: [&str; 5] =
        ["README.md", "docs/commands.md", "docs/database.md", "docs/questions.md", "docs/tables.md"];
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

/// The PGN of a specification's worked example, and the bytes in the first column of its table.
fn worked_example(page: &str, heading: &str) -> (String, Vec<u8>) {
    let text = std::fs::read_to_string(project(page)).unwrap();
    let section = text.split(heading).nth(1).unwrap().split("\n## ").next().unwrap();
    let pgn = section.split("```pgn\n").nth(1).unwrap().split("```").next().unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let cells = cells.filter_map(|cell| cell.split(' ').map(|pair| u8::from_str_radix(pair, 16).ok()).collect());
    (pgn.to_owned(), cells.collect::<Vec<Vec<u8>>>().concat())
}

#[test]
fn the_worked_examples_have_the_bytes_that_are_written() {
    let folder = Folder::new();
    let (pgn, archive) = worked_example("docs/format.md", "## An archive, byte by byte\n");
    assert_eq!(folder.feed("decompress", archive).text(), pgn);

    let (pgn, payload) = worked_example("docs/columnar.md", "## A block, byte by byte\n");
    let archive = folder.feed("compress --level fast", pgn).out;
    assert!(payload.len() > 100 && archive.windows(payload.len()).any(|bytes| bytes == payload));
}
