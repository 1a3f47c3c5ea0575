//! Real games, which are not part of the project. `PLYPACK_CORPUS` names a folder with
//! `bench/NAME.pgn` and an `expected.tsv` of each file's games, plies and final positions.
#![cfg(feature = "cli")]

use std::path::PathBuf;

use crate::common::{Folder, final_position, table};
use sha2::{Digest, Sha256};

#[test]
#[ignore = "needs PLYPACK_CORPUS"]
fn real_games_come_back_and_are_read_right() {
    let corpus = PathBuf::from(std::env::var_os("PLYPACK_CORPUS").expect("PLYPACK_CORPUS"));
    let (rows, folder) = (table(&corpus.join("expected.tsv")), Folder::new());
    assert!(!rows.is_empty());
    for row in rows {
        let (name, text) = (&row[0], std::fs::read(corpus.join(format!("bench/{}.pgn", row[0]))).unwrap());
        for level in ["fast", "default", "best"] {
            let archive = folder.feed(&format!("compress --level {level}"), text.clone()).ends(0, "").out;
            assert!(folder.feed("decompress", archive.clone()).out == text, "{name}");
            let info = folder.feed("info --json", archive.clone()).json().remove(0);
            assert_eq!(
                ["games", "plies", "unread_games"].map(|field| info[field].to_string()),
                [1, 2, 4].map(|column| row[column].clone()),
                "{name}"
            );
            println!("{name} at {level}: {} bytes", info["archive_bytes"]);
            // The levels share their reading of the games, and this one is slow.
            if level == "best" {
                continue;
            }
            let positions: String = folder
                .feed("cat --format jsonl", archive)
                .json()
                .iter()
                .map(|game| final_position(game) + "\n")
                .collect();
            assert_eq!(
                Sha256::digest(positions).iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
                row[5],
                "{name}"
            );
        }
    }
}
