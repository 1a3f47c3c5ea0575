//! `cat`, `show` and `token`.
#![cfg(feature = "cli")]

use crate::common::{Folder, sample};
use serde_json::json;

const GAMES: &[u8] = b"[White \"Alpha\"][Black \"B\xe9ta\"][Date \"2024.03.01\"][WhiteElo \"900\"][Round \"3.9\"]
1. e4 {[%clk 0:01:00.5] [%eval 0.17]} (1. d4 {[%clk 0:00:01]}) e5 {-0.25/14} 2. Nf3 -- 1-0
[White \"<b>&\x1b\"][Black \"ALPHA\"][Date \"2023.??.??\"][WhiteElo \"2100\"][Round \"3.10\"]
1. Nf3 e5 2. e4 0-1
[White \"Gamma\"][Date \"????.??.??\"][WhiteElo \"?\"]
1. d4 Ke7 *";

fn chosen(folder: &Folder, flags: &str) -> Vec<u64> {
    let games: Vec<u64> = folder
        .ok(&format!("cat a.plp --format jsonl {flags}"))
        .json()
        .iter()
        .map(|game| game["game"].as_u64().unwrap())
        .collect();
    assert_eq!(folder.ok(&format!("cat a.plp --count {flags}")).text(), format!("{}\n", games.len()));
    games
}

#[test]
fn tests_numbers_and_positions_choose_games() {
    let folder = Folder::with(GAMES);
    let cases: &[(&str, &[u64])] = &[
        ("--games 3,1-1", &[1, 3]),
        ("--games 2-", &[2, 3]),
        ("--where player=alpha", &[1, 2]),
        ("--where Player!=alpha", &[3]),
        ("--where White~MM", &[3]),
        ("--where WhiteElo<1000", &[1]),
        ("--where WhiteElo>=900 --where Player~alp --games 2-9", &[2]),
        ("--where Date>=2024-03-01", &[1]),
        ("--where Date<2024.01.01", &[2]),
        ("--where Date<2023.06.01", &[]),
        ("--where Date=2023", &[2]),
        ("--where Round>3.9", &[2]),
        ("--where Black=BÉTA --encoding latin1", &[1]),
        ("--position rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R_b_KQkq_e3_0_2", &[1, 2]),
        ("--position rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R_w", &[1]),
        ("--position rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR", &[3]),
    ];
    for (flags, games) in cases {
        assert_eq!(chosen(&folder, flags), *games, "{flags}");
    }
    folder.run("cat a.plp --where Whiet=x").ends(0, "no game has a tag called Whiet");
    folder.run("cat a.plp --where WhiteElo").ends(2, "WhiteElo>=2500");
    folder.run("cat a.plp --where WhiteElo=>2000").ends(2, "WhiteElo>=2500");
    folder.run("cat a.plp --games 4").ends(1, "no game 4");
    folder.run("cat a.plp --games 0").ends(2, "from 1");
}

#[test]
fn formats() {
    let folder = Folder::with(GAMES);
    let games = folder.run("cat a.plp --format jsonl").ends(0, "--encoding").json();
    assert_eq!(games[0]["moves"], json!(["e2e4", "e7e5", "g1f3", "0000"]));
    assert_eq!(games[0]["clocks"], json!([60.5, null, null, null]));
    assert_eq!(games[0]["centipawns"], json!([17, 25, null, null]));
    assert_eq!(games[0]["fen"], "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3");
    assert_eq!(
        [&games[1]["clocks"], &games[1]["result"], &games[2]["problem"]],
        [&json!(null), &json!("0-1"), &json!("illegal move Ke7 at ply 2")]
    );
    assert_eq!(folder.ok("cat a.plp --format jsonl --encoding latin1").json()[0]["tags"]["Black"], "Béta");
    assert_eq!(folder.ok("cat a.plp --format uci --games 2-").text(), "g1f3 e7e5 e2e4\nd2d4\n");
    assert!(folder.ok("cat a.plp --games 2-").text().contains("2. e4 0-1\n\n[White \"Gamma\"]"));
}

#[test]
fn any_choice_of_games_is_their_original_text() {
    let (folder, text) = (Folder::with(sample()), String::from_utf8(sample()).unwrap());
    let games: Vec<String> = text.split("[Event ").skip(1).map(|game| format!("[Event {game}")).collect();
    assert_eq!(
        folder.ok("cat a.plp --games 32-33,97").text(),
        [31, 32, 96].map(|index| games[index].as_str()).concat()
    );
    // Each tag's column decodes alone with those that it needs.
    for line in games[50].lines().take_while(|line| !line.is_empty()) {
        let (name, value) = line[1..line.len() - 2].split_once(" \"").unwrap();
        let count = games.iter().filter(|game| game.lines().any(|other| other == line)).count();
        assert_eq!(
            folder.ok(&format!("cat a.plp --count --where {name}={}", value.replace(' ', "_"))).text(),
            format!("{count}\n"),
            "{line}"
        );
    }
}

#[test]
fn show_keeps_names_as_text() {
    let folder = Folder::with(GAMES);
    assert_eq!(
        folder.ok("show a.plp --game 2 --ply 1 --fen").text(),
        "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1\n"
    );
    let board = folder.ok("show a.plp --game 2");
    assert!(
        board.text().contains("4  .  .  .  . [P] .  .  .")
            && board.text().contains("2. e4, 0-1")
            && !board.out.contains(&0x1b)
    );
    folder.ok("show a.plp --game 2 --svg a.svg");
    assert!(String::from_utf8(folder.read("a.svg")).unwrap().contains("&lt;b&gt;&amp;\u{fffd} (2100)"));
    folder.run("show a.plp --game 2 --ply 4").ends(1, "the game has 3");
    folder.run("show a.plp --game 9").ends(1, "no game 9");
}

#[test]
fn nobody_is_to_move_after_mate() {
    assert!(Folder::with("1. f3 e5 2. g4 Qh4# *").ok("show a.plp --game 1").text().ends_with(" 2... Qh4#\n"));
}

#[test]
fn tokens() {
    let folder = Folder::new();
    let token = folder.ok("token encode 1._e4_e5_2._Nf3").text().trim().to_owned();
    assert_eq!(folder.feed("token encode", "e2e4 e7e5\ng1f3\n").text().trim(), token);
    let decode = ["token", "decode", token.as_str()];
    assert_eq!(folder.run_words(decode).ends(0, "").text(), "1. e4 e5 2. Nf3 *\n");
    let as_uci = decode.into_iter().chain(["--format", "uci"]);
    assert_eq!(folder.run_words(as_uci).ends(0, "").text(), "e2e4 e7e5 g1f3\n");
    folder.run("token encode e4_e4").ends(1, "1... e4 is illegal");
    folder.run("token decode hello").ends(1, "not a plypack token");
    folder.run("token decode DAAA").ends(1, "upgrade");
}
