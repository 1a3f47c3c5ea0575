//! Each file of `tests/odd-pgn` comes back exactly, and is read as its row says.
#![cfg(feature = "cli")]

use crate::common::{Folder, final_position, project, table};

#[test]
fn odd_files_are_read_right_or_get_a_warning() {
    let (rows, folder) = (table(&project("tests/odd-pgn/expected.tsv")), Folder::new());
    assert!(rows.len() > 100);
    for row in rows {
        let (name, text) = (&row[0], std::fs::read(project("tests/odd-pgn").join(&row[0])).unwrap());
        for level in ["fast", "default", "best"] {
            let packed = folder.feed(&format!("compress --level {level}"), text.clone()).ends(0, "");
            assert!(folder.feed("decompress", packed.out.clone()).out == text, "{name}");
            let games = folder.feed("cat --format jsonl", packed.out).ends(0, "").json();
            let faulty = row[1] == "-"
                || ["illegal", "truncated", "variation-illegal"].iter().any(|kind| name.starts_with(kind));
            assert_eq!(
                packed.said.contains("warning"),
                faulty || name.starts_with("result-mismatch"),
                "{name}: {}",
                packed.said
            );
            assert_eq!(games.iter().any(|game| game["problem"].is_string()), faulty, "{name}");
            if row[1] != "-" {
                let plies: Vec<_> =
                    games.iter().map(|game| game["moves"].as_array().unwrap().len().to_string()).collect();
                let positions: Vec<_> = games.iter().map(final_position).collect();
                assert_eq!([games.len().to_string(), plies.join(","), positions.join("|")], row[1..4], "{name}");
            }
        }
    }
}
