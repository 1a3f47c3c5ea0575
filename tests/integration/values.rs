//! The values that are read from odd files, against `tests/odd-values/expected.jsonl`, and more of each kind.
#![cfg(feature = "cli")]

use crate::common::{Folder, project};
use plypack::{Condition, Game};
use serde_json::{Value, json};

#[test]
fn every_case_gives_its_right_value() {
    let cases = std::fs::read_to_string(project("tests/odd-values/expected.jsonl")).unwrap();
    assert!(cases.lines().count() > 20);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let name = case["file"].as_str().unwrap();
        let (text, folder) = (std::fs::read(project("tests/odd-values").join(name)).unwrap(), Folder::new());
        let compressed = folder.feed("compress", text.clone()).ends(0, "");
        assert!(
            folder.feed("decompress", compressed.out.clone()).out == text && !compressed.said.contains("report"),
            "{name}"
        );
        let games = folder.feed("cat --format jsonl", compressed.out.clone()).json();
        let numbers = |value: &Value| serde_json::from_value::<Vec<Option<Vec<Option<f64>>>>>(value.clone()).unwrap();
        for (key, expected) in case.as_object().unwrap() {
            let column = |read: &dyn Fn(&Value) -> Value| Value::from_iter(games.iter().map(read));
            match key.as_str() {
                "result" => assert_eq!(&column(&|game| game[key].clone()), expected, "{name}"),
                "clocks" | "centipawns" | "mates" => {
                    assert_eq!(numbers(&column(&|game| game[key].clone())), numbers(expected), "{name}")
                }
                "plies" => {
                    assert_eq!(&column(&|game| json!(game["moves"].as_array().unwrap().len())), expected, "{name}")
                }
                "problem" => assert_eq!(&column(&|game| json!(!game[key].is_null())), expected, "{name}"),
                "problem_mentions" => {
                    for (game, words) in games.iter().zip(expected.as_array().unwrap()) {
                        let problem = game["problem"].as_str().unwrap().to_lowercase();
                        assert!(
                            words.as_str().unwrap()[4..].split('|').any(|word| problem.contains(word)),
                            "{problem}"
                        );
                    }
                }
                "counts" | "read_or_warned" => {
                    for (test, count) in expected.as_object().unwrap() {
                        let ran = folder
                            .feed(&format!("cat --count --where {}", test.replace(' ', "_")), compressed.out.clone());
                        assert!(
                            ran.json()[0] == *count || key != "counts" && ran.said.contains("--encoding"),
                            "{name}: {test}"
                        );
                    }
                }
                _ => assert!(["file", "what"].contains(&key.as_str())),
            }
        }
    }
}

fn tagged(name: &str, value: &str) -> Game {
    Game::from_pgn(format!("[{name} \"{}\"]\n\n1. e4 *", value.replace('"', "\\\"")).as_bytes()).unwrap()
}

#[test]
fn tags_as_people_write_them() {
    for (value, date) in [
        ("2023-07-09T21:41:45Z", "2023.07.09"),
        ("9 July 2023", "2023.07.09"),
        ("July 9th, 2023", "2023.07.09"),
        ("09.07.2023", "2023.07.09"),
        ("7/19/2023", "2023.07.19"),
        ("01/02/2024", "2024.??.??"),
        ("20230709", "2023.07.09"),
        ("2023.??.??", "2023.??.??"),
        ("Thu Oct 05 12:00:00 CEST 2023", "2023.10.05"),
    ] {
        assert_eq!(tagged("Date", value).date().unwrap().to_string(), date, "{value}");
    }
    for (value, base, increment) in [
        ("154.283+1.543", 154_283, 1543),
        ("90 min + 30 sec", 5_400_000, 30_000),
        ("15'+10\"", 900_000, 10_000),
        ("G/30 d5", 1_800_000, 0),
        ("3|2", 180_000, 2000),
        ("1/86400", 86_400_000, 0),
        ("0.075/move", 75, 0),
    ] {
        let control = tagged("TimeControl", value).time_control().unwrap();
        assert_eq!((control.base.as_millis(), control.increment.as_millis()), (base, increment), "{value}");
    }
    for (value, rating) in
        [("(1850)", Some(1850)), ("1850P12", Some(1850)), ("2,700", Some(2700)), ("0", None), ("1500-1600", None)]
    {
        assert_eq!(tagged("WhiteElo", value).rating(plypack::shakmaty::Color::White), rating, "{value}");
    }
    for (value, result) in
        [("1F-0F", "1-0"), ("-:-", "0-0"), ("0 - ½", "0-1/2"), ("+/-", "1-0"), ("1-0 forfeit", "1-0"), ("1-1", "*")]
    {
        assert_eq!(tagged("Result", value).result(), result, "{value}");
    }
}

#[test]
fn a_test_says_what_it_could_not_read() {
    let condition: Condition = "Date>=2024.02.01".parse().unwrap();
    let held =
        ["01/02/2024", "last spring", "????.??.??", "01/02/2025"].map(|date| condition.holds(&tagged("Date", date)));
    assert_eq!(held, [false, false, false, true]);
    assert!(condition.warnings()[0].to_string().contains("2 of the values, such as \"01/02/2024\""));
    Folder::with("1. e4 e5 2. Ke3 *\n").run("cat a.plp --format uci").ends(0, "cut short");
}

#[test]
fn comments_of_icc_and_openbench() {
    let game =
        Game::from_pgn(b"1. e4 {0:14:51} e5 {+0.25 14/20 512 99000} 2. Nf3 {+3/7 in the match} Nc6 {-0.40} *").unwrap();
    assert_eq!(game.clocks()[0].unwrap().as_secs(), 891);
    assert_eq!(
        game.evaluations().iter().map(|found| found.and_then(|found| found.centipawns())).collect::<Vec<_>>(),
        [None, Some(-25), None, None]
    );
}

#[test]
fn a_token_keeps_the_rules_and_the_result() {
    for pgn in [
        "[Variant \"Chess960\"]\n\n1. e4 1/2-0",
        "[Variant \"Giveaway\"]\n\n1. g3 a6 2. Bg2 a5 3. Bxb7 Bxb7 4. Nf3 Bxf3 5. exf3 h6 6. O-O 0-1/2",
    ] {
        let game = Game::from_pgn(pgn.as_bytes()).unwrap();
        let back = Game::from_token(&game.to_token().unwrap()).unwrap();
        assert!(
            back.moves().eq(game.moves())
                && back.tag("Variant") == game.tag("Variant")
                && back.outcome() == game.outcome(),
            "{pgn}"
        );
    }
}
