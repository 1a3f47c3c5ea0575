//! `record` and `show -i` at a real terminal.
#![cfg(all(feature = "cli", unix))]

use crate::common::Folder;
use rexpect::session::{PtySession, spawn_command};

fn start(folder: &Folder, arguments: &str) -> PtySession {
    let mut command = folder.command(arguments);
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    spawn_command(command, Some(20_000)).unwrap()
}

#[test]
fn a_club_game_is_recorded_and_stepped_through() {
    let folder = Folder::new();
    let mut recorder = start(&folder, "record club.plp");
    for (prompt, answer) in [
        ("White's name", "Aldor, Bo"),
        ("Black's name", ""),
        ("White to move", "flip"),
        ("h  g  f", "tag Black Wren, Al"),
    ] {
        recorder.exp_string(prompt).unwrap();
        recorder.send_line(answer).unwrap();
    }
    recorder.send_line("Nf3 {quiet start} clock 4:59 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").unwrap();
    recorder.exp_string("1. Nf3 {quiet start} {[%clk 0:04:59]} 1... Nf6 2. Ng1").unwrap();
    recorder.exp_string("threefold repetition").unwrap();
    for (word, named, answer) in [("resign black", "1-0, White wins", "n"), ("resign", "0-1, Black wins", "")] {
        recorder.send_line(word).unwrap();
        recorder.exp_string(named).unwrap();
        recorder.send_line(answer).unwrap();
    }
    recorder.exp_string("saved as game 1").unwrap();
    let game = folder.ok("cat club.plp --format jsonl").json().remove(0);
    assert_eq!((game["result"].as_str(), game["clocks"][0].as_f64()), (Some("0-1"), Some(299.0)));

    assert_eq!([&game["tags"]["White"], &game["tags"]["Black"]], ["Aldor, Bo", "Wren, Al"]);
    folder.feed("append club.plp", "1. a3 *\n\n1. h3 h6 *\n").ends(0, "");
    let mut viewer = start(&folder, "show club.plp -i");
    for (shown, key) in [
        ("ply 0 of 8", "\x1b[C"),
        ("quiet start", "\x1b[B"),
        ("ply 8 of 8", "\x1b[D"),
        ("ply 7 of 8", "f"),
        ("h  g  f", "n"),
        ("game 2, ply 0 of 1", "L"),
        ("game 3, ply 0 of 2", "n"),
        ("game 3, ply 0 of 2", "p"),
        ("game 2,", "q"),
    ] {
        viewer.exp_string(shown).unwrap();
        viewer.send(key).and_then(|_| viewer.flush()).unwrap();
    }
    viewer.exp_eof().unwrap();
    assert!(folder.ok("show club.plp --game last --flip").text().contains("h  g  f"));
}

#[test]
fn comments_survive_in_the_journal() {
    let folder = Folder::new();
    folder.feed("record club.plp", "e4 {two\nlines} e5 {gone} undo").ends(0, "1 ply");
    folder.feed("record club.plp", "c5 draw").ends(0, "saved");
    assert!(folder.ok("cat club.plp").text().ends_with("1. e4 {two lines} 1... c5 1/2-1/2\n\n"));
}
