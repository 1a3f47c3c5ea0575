//! `cat` with `--fields`, `--per` and the formats of tables.
#![cfg(feature = "cli")]

use crate::common::{Folder, sample};
use serde_json::json;

const GAMES: &str = "[White \"=1+1\"][Black \"Tal, \\\"M\\\"\"][Date \"2024.03.01\"]\n\n1. e4 {[%eval -0.3]} e5 2. Nf3 {[%eval 1]} 1-0\n\n[White \"?\"]\n\n*\n";

#[test]
fn csv_keeps_text_as_text() {
    let folder = Folder::with(GAMES);
    assert_eq!(
        folder.ok("cat a.plp --format csv --fields game,white,black,date,moves,centipawns,White").text(),
        "game,white,black,date,moves,centipawns,White\n1,'=1+1,\"Tal, \"\"M\"\"\",2024-03-01,e2e4 e7e5 g1f3,-30  100,'=1+1\n2,,,,,,?\n"
    );
    folder.run("cat a.plp --fields Whiet").ends(0, "Whiet is no column");
    folder.run("cat a.plp --fields board").ends(2, "per ply");
    folder.run("cat a.plp --fields white -o b.pgn").ends(2, "csv");
}

#[test]
fn json_lines_are_exact() {
    let rows =
        Folder::with(GAMES).ok("cat a.plp --format jsonl --per ply --fields ply,white,san,turn,centipawns").json();
    assert_eq!(rows[1], json!({"ply": 2, "white": "=1+1", "san": "e5", "turn": false, "centipawns": null}));
    assert_eq!(rows.len(), 3);
}

/// Each alone takes the least decoding that it can, and PGN is always read whole.
#[test]
fn every_column_alone_is_as_from_pgn() {
    let folder = Folder::with(
        [
            sample(),
            b"[CurrentPosition \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\"]\n\n1. e4 Ke7 *".to_vec(),
        ]
        .concat(),
    );
    let games = "game white date result black_elo plies time_base moves san clocks mates start_fen fen problem pgn tags CurrentPosition";
    let plies = "ply white move san from_square fen board turn castling en_passant clock spent centipawns";
    for (per, fields) in [("game", games), ("ply", plies)] {
        for field in fields.split(' ') {
            for choice in ["--games 190-", "--moves e4 --where WhiteElo!=1"] {
                let [archive, pgn] = ["a.plp", "a.pgn"].map(|source| {
                    let arguments = format!("cat {source} --per {per} --fields {field} {choice}");
                    folder.run_words(arguments.split(' ')).ends(0, "").out
                });
                assert!(archive == pgn, "{field} per {per}");
            }
        }
    }
}

#[test]
fn a_failed_export_leaves_no_file() {
    let folder = Folder::with(sample());
    let mut damaged = folder.read("a.plp");
    damaged[2000..2010].fill(0);
    folder.write("b.plp", damaged);
    folder.run("cat a.plp b.plp -o a.parquet").ends(3, "damaged");
    assert_eq!(folder.names(), ["a.pgn", "a.plp", "b.plp"]);
}
