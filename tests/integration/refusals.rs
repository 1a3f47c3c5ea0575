//! An edit changes exactly what was meant, or else nothing. A test means the same wherever it stands.
#![cfg(feature = "cli")]

use crate::common::Folder;

const GAMES: &str = r#"[White "007"]
[Black "Giri,A"]
[Date "2023.??.??"]
[WhiteElo "2100"]
[Candidate "b"]
[GameId "1234567890123456789"]

1. e4 e5 2. Nf3 f5 1-0

{About the second game}
[White "7"]
[Black "Wren, Al"]
[Date "2024.03.01"]
[WhiteElo "about 2000"]
[Candidate "a"]
[GameId "1234567890123456788"]

1. d4 d5 2. Ke3 Nf6 0-1

[White "Wren, Al"]
[Black "Wren, Bo"]
[Date "2022.01.05"]
[Variant "Antichess"]

1. e3 *

"#;

fn chosen(folder: &Folder, arguments: &[&str]) -> String {
    let answers = ["a.pgn", "a.plp"].map(|source| {
        let ran = folder.run_words([&["cat", source, "--fields", "game"], arguments].concat()).ends(0, "");
        ran.text().lines().skip(1).collect::<Vec<_>>().join(",")
    });
    assert_eq!(answers[0], answers[1]);
    answers[0].clone()
}

fn edited(arguments: &[&str]) -> String {
    let folder = Folder::with(GAMES);
    folder.run_words([&["edit", "a.plp"], arguments].concat()).ends(0, "");
    folder.ok("decompress -c a.plp").text().to_owned()
}

#[test]
fn a_doubtful_edit_changes_nothing() {
    let folder = Folder::with(GAMES);
    let before = folder.read("a.plp");
    let cases: [(&[&str], _, _); 18] = [
        (&["--where", "rules!=standard", "--games", "1-2", "--delete"], 2, "chess960"),
        (&["--where", "termination!=Normal", "--games", "1-2", "--delete"], 1, "no game has a tag called Termination"),
        (&["--where", "Varaint!=Standard", "--delete"], 1, "no game has a tag called Varaint"),
        (&["--where", "Variant!=Antichess", "--delete"], 1, "rules"),
        (&["--where", "WhiteElo!=2100", "--delete"], 1, "game 2"),
        (&["--filter", "not white_elo>=2050", "--set", "Event=x"], 1, "could not be read"),
        (&["--where", "plies<3", "--delete"], 1, "moves could not be read"),
        (&["--filter", "not material(KvK)", "--games", "2", "--delete"], 1, "moves could not be read"),
        (&["--where", "Black!=Wren*", "--games", "1-2", "--delete"], 1, "wildcards"),
        (&["--games", "1-", "--delete"], 1, "--force"),
        (&["--games", "1-", "--delete", "--dry-run"], 1, "--force"),
        (&["--where", "Player~wren", "--set", "Player=Aldor"], 1, "both players of game 3"),
        (&["--where", "Player~", "--delete"], 2, "empty"),
        (&["--filter", "Player!=' '", "--delete"], 2, "empty"),
        (&["--moves", "", "--delete"], 2, "empty"),
        (&["--pattern", "8/8/8/8/8/8/8/8", "--delete"], 2, "empty"),
        (&["--set", "plies=3"], 2, "no tag"),
        (&["--set", "date=01/02/2024"], 2, "date"),
    ];
    for (arguments, code, words) in cases {
        folder.run_words([&["edit", "a.plp"], arguments].concat()).ends(code, words);
        assert!(folder.read("a.plp") == before, "{arguments:?}");
    }
}

#[test]
fn an_edit_changes_what_was_meant() {
    let set = edited(&["--games", "1", "--set", "white_elo=2500", "--set", "date=2020-01-02"]);
    assert_eq!(set, GAMES.replace("2100", "2500").replace("2023.??.??", "2020.01.02"));
    assert_eq!(edited(&["--where", "Player=007", "--set", "Player=Bond"]), GAMES.replace("007", "Bond"));
    assert_eq!(edited(&["--games", "1", "--delete"]), GAMES[GAMES.find("{About").unwrap()..]);
    assert_eq!(edited(&["--games", "1-2", "--delete"]), GAMES[GAMES.find("[White \"Wren").unwrap()..]);
    assert_eq!(edited(&["--delete", "--force"]), "");
    assert_eq!(edited(&["--filter", "not has(Source)", "--set", "Source=Club"]).matches("Club").count(), 3);
    // The game that is cut short is chosen for a sure reason.
    assert!(!edited(&["--filter", "not moves(e4) and rules=chess", "--delete"]).contains("Ke3"));
}

#[test]
fn a_repack_keeps_the_recovery_data_of_any_part() {
    let folder = Folder::with(GAMES);
    folder.ok("append a.plp a.pgn --recovery 10");
    folder.ok("cat a.plp -o b.plp");
    folder.ok("compress a.plp -o c.plp");
    folder.run("edit a.plp --repack").ends(0, "2 blocks written as 1 block");
    for name in ["a", "b", "c"] {
        assert_eq!(folder.ok(&format!("info {name}.plp --json")).json()[0]["recovery_percent"], 10, "{name}");
    }
}

#[test]
fn tests_and_orders_read_a_value_as_its_kind() {
    let folder = Folder::with(GAMES);
    let cases: [(&[&str], _); 13] = [
        (&["--where", "date<2024"], "1,3"),
        (&["--where", "Date<2024"], "1,3"),
        (&["--sort", "date"], "3,1,2"),
        (&["--sort", "Date"], "3,1,2"),
        (&["--sort", "Candidate"], "2,1,3"),
        (&["--where", "Candidate=a"], "2"),
        (&["--where", "GameId=1234567890123456788"], "2"),
        (&["--sort", "GameId"], "2,1,3"),
        (&["--where", "Player~Anish Giri"], "1"),
        (&["--where", "Black!~Anish Giri"], "2,3"),
        (&["--filter", "not has(Candidate)"], "3"),
        (&["--where", "has(white_elo)"], "1"),
        (&["--where", "rules=chess"], "1,2"),
    ];
    for (arguments, games) in cases {
        assert_eq!(chosen(&folder, arguments), games, "{arguments:?}");
    }
    for (filter, games) in [("to_square=f5", "1"), ("piece=N", "1"), ("piece=p and from_square=D7", "2")] {
        assert_eq!(chosen(&folder, &["--ply-filter", filter]), games, "{filter}");
    }
    folder.run("cat a.plp --where san~x").ends(0, "any(…)");
}

#[test]
fn no_games_are_chosen_of_a_range_without_an_error() {
    let folder = Folder::with(GAMES);
    let query = plypack::Query::default().games("2-3".parse().unwrap()).games([].into_iter().collect());
    for name in ["a.pgn", "a.plp"] {
        assert_eq!(plypack::Database::default().path(folder.path(name)).count(&query).unwrap(), 0);
    }
}
