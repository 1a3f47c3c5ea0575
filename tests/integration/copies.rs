//! Dropping a duplicate loses nothing that the output would have shown.
#![cfg(feature = "cli")]

use crate::common::Folder;

const MOVES: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6";

fn game(tags: &str, ending: &str) -> String {
    format!("[Round \"1\"]\n{tags}\n{MOVES} {ending}\n\n")
}

/// The games that stay, which must be the same for every way of leaving duplicates out.
fn staying(games: &[&str]) -> String {
    let folder = Folder::with(games.concat());
    folder.ok("append b.plp a.pgn --unique");
    let text = folder.ok("cat a.pgn --unique").text().to_owned();
    assert_eq!(folder.ok("cat a.plp --unique").text(), text);
    folder.ok("edit a.plp --duplicates --delete");
    for name in ["a.plp", "b.plp"] {
        assert_eq!(folder.ok(&format!("decompress -c {name}")).text(), text, "{name}");
    }
    text
}

#[test]
fn the_copy_that_knows_more_stays() {
    let bare = format!("{MOVES} *\n\n");
    let named = game("[White \"Aldor\"]\n[Black \"Wren\"]\n", "1-0");
    let rated = game("[White \"Aldor\"]\n[Black \"Wren\"]\n[WhiteElo \"2100\"]\n", "1-0");
    assert_eq!(staying(&[&bare, &named, &rated, &named]), rated);
    // A pipe's first game has been written by the time that a fuller one comes.
    assert_eq!(Folder::new().feed("cat --unique --count", [bare, named, rated].concat()).text(), "2\n");
}

#[test]
fn text_around_a_game_is_kept() {
    for ending in ["1-0 {Resigned}", "1-0 $18", "1-0 (3... d6)", "1-0\n\n{Round two follows}"] {
        let noted = game("", ending);
        assert_eq!(staying(&[&game("", "1-0"), &noted]), noted);
    }
}

#[test]
fn what_the_output_leaves_out_keeps_no_copy() {
    let folder = Folder::with([game("", "{Good} 1-0"), game("", "{Bad} 1-0 {Resigned}")].concat());
    for source in ["a.pgn", "a.plp"] {
        assert_eq!(folder.ok(&format!("cat {source} --unique --count")).text(), "2\n");
        assert_eq!(folder.ok(&format!("cat {source} --unique --strip nags --count")).text(), "2\n");
        assert_eq!(folder.ok(&format!("cat {source} --unique --strip comments --count")).text(), "1\n");
        assert_eq!(folder.ok(&format!("cat {source} --unique --strip comments")).text().matches("Bb5").count(), 1);
        assert_eq!(folder.ok(&format!("tree {source} --unique --json")).json()[0]["games"], 1);
    }
}

#[test]
fn a_renamed_player_is_known_by_her_id() {
    let folder = Folder::with(game("[White \"Aldor,Hi\"]\n[WhiteFideId \"1700\"]\n", "1-0"));
    folder.ok("edit a.plp --where Player=Aldor,Hi --set Player=Aldor,_Hilma");
    folder.run("append a.plp a.pgn --unique").ends(0, "1 duplicate left out");
}
