//! The best level: what it gains, and that every command reads it.
#![cfg(feature = "cli")]

use crate::common::{Folder, sample};

fn parts(folder: &Folder, level: &str, text: &[u8]) -> serde_json::Value {
    let archive = folder.feed(&format!("compress --level {level}"), text).ends(0, "").out;
    assert!(folder.feed("decompress", archive.clone()).out == text);
    folder.feed("info --json", archive).json().remove(0)
}

#[test]
fn a_repeated_game_costs_little() {
    let folder = Folder::with(sample());
    let games = folder.ok("cat a.plp --games 1-20").out;
    let [once, best, default] =
        [("best", 1), ("best", 20), ("default", 20)].map(|(level, times)| parts(&folder, level, &games.repeat(times)));
    for part in ["moves", "numbers"] {
        let [once, best, default] = [&once, &best, &default].map(|info| info["bytes"][part].as_u64().unwrap());
        assert!(best < 3 * once && best * 5 < default, "{part}: {once} {best} {default}");
    }
    // The same moves with other clocks, and with evaluations too.
    let text = String::from_utf8(games).unwrap();
    let others = [text.replace("0] }", "1] }"), text.replace("{ [%clk", "{ [%eval 0.17] [%clk")];
    assert!(others.iter().all(|other| *other != text));
    parts(&folder, "best", [text, others.concat(), others[1].clone()].concat().as_bytes());
}

#[test]
fn every_command_answers_as_at_the_default_level() {
    let folder = Folder::with(sample());
    folder.ok("compress a.pgn --level best -o best.plp");
    folder.ok("append a.plp a.pgn");
    folder.ok("append best.plp a.pgn");
    assert_eq!(folder.ok("info best.plp --json").json()[0]["level"], "best");
    for indexed in [false, true] {
        for command in [
            "cat ? --format jsonl",
            "cat ? --games 33,199-202 --threads 2",
            "cat ? --where WhiteElo>=2000 --count",
            "cat ? --moves 1._e4 --format uci",
            "cat ? --material KR*P*vKR*P* --count",
            "cat ? --per ply --fields move,clock --format csv --games 60-70",
            "cat ? --unique --count",
            "tree ? --moves 1._d4 --json",
            "show ? --game 77 --ply 30 --fen",
        ] {
            let [best, default] = ["best.plp", "a.plp"].map(|name| folder.ok(&command.replace('?', name)).out);
            assert!(best == default && !best.is_empty(), "{command}, indexed: {indexed}");
        }
        folder.ok("index best.plp");
    }
    let mut damaged = folder.read("best.plp");
    damaged[5000] ^= 4;
    folder.write("damaged.plp", damaged);
    folder.run("verify damaged.plp").ends(3, "mends all");
    folder.ok("repair damaged.plp -o mended.plp");
    assert!(folder.read("mended.plp") == folder.read("best.plp"));
}

#[test]
fn openings_with_every_legal_move_and_with_promotions_come_back() {
    use plypack::shakmaty::{CastlingMode, Chess, Position, fen::Fen, san::San};
    let mut text = String::new();
    for fen in ["R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", "r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 1"] {
        let position: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        for &played in position.legal_moves().iter().cycle().take(3 * position.legal_moves().len()) {
            text += &format!("[SetUp \"1\"]\n[FEN \"{fen}\"]\n\n1. {} *\n\n", San::from_move(&position, played));
        }
    }
    let info = parts(&Folder::new(), "best", text.as_bytes());
    assert!(info["games"] == info["plies"] && info["bytes"]["raw"] == 0, "{info}");
}
