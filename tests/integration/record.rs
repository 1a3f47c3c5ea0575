//! `record` and `append`.
#![cfg(feature = "cli")]

use crate::common::Folder;

#[test]
fn a_piped_game_is_kept_resumed_and_saved() {
    let folder = Folder::with("1. d4 *");
    folder
        .feed("record a.plp --tag Event=One", "1. f3 e5 2. Ke3")
        .ends(1, "2. Ke3 is illegal")
        .ends(1, "kept in a.plp.journal with 2 plies");
    folder.feed("record a.plp", "3. g4").ends(1, "the next move is 2.");
    folder.feed("record a.plp --tag Event=Two", "g4").ends(1, "--discard");
    folder.feed("record a.plp", "g2g3 undo 2. g4 Qh4# 1-0").ends(1, "it is 0-1 by checkmate");
    folder.feed("record a.plp", "").ends(0, "resuming").ends(0, "saved as game 2");
    let text = folder.ok("decompress -c a.plp").text().to_owned();
    assert!(
        text.starts_with("1. d4 *\n\n[Event \"One\"]\n")
            && text.ends_with("[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n"),
        "{text}"
    );
    assert_eq!(folder.names(), ["a.pgn", "a.plp"]);
}

#[test]
fn starts_variants_and_second_boards() {
    let folder = Folder::new();
    folder.feed("record a.plp --journal one", "e4").ends(0, "kept in one");
    folder.feed("record a.plp --fen 7k/8/8/8/8/8/p7/7K_b_-_-_0_40", "40... a1=Q+ 0-1").ends(0, "game 1");
    folder.feed("record a.plp --tag Variant=Crazyhouse", "e4 d5 exd5 Qxd5 @e4 *").ends(0, "game 2");
    folder.feed("record a.plp --journal one --discard", "d4 *").ends(0, "game 3");
    assert_eq!(folder.ok("cat a.plp --format uci").text(), "a2a1q\ne2e4 d7d5 e4d5 d8d5 P@e4\nd2d4\n");
    folder.run("record a.plp --fen nonsense").ends(2, "FEN");
    folder.run("record a.plp --journal a.plp --discard").ends(1, "not a plypack journal");
    folder.ok("verify a.plp");
}

#[test]
fn append_never_harms_what_is_there() {
    let folder = Folder::with("1. d4 *\n");
    let before = folder.read("a.plp");
    folder.feed("append a.plp --strict", "1. e5 *").ends(1, "illegal");
    folder.run("append a.plp a.pgn missing.pgn").ends(1, "missing.pgn");
    folder.run("append a.pgn a.pgn").ends(3, "not a plypack archive");
    assert!(folder.read("a.plp") == before && folder.read("a.pgn") == b"1. d4 *\n");

    folder.write("torn.plp", &before[..before.len() - 1]);
    folder.run("append torn.plp a.pgn").ends(3, "repair");
    assert_eq!(folder.read("torn.plp").len(), before.len() - 1);
}

#[test]
fn writers_take_turns() {
    let folder = Folder::with("1. d4 *\n");
    let writers: Vec<_> = (0..6).map(|_| folder.command("append new.plp a.pgn --quiet").spawn().unwrap()).collect();
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    folder.run("verify new.plp").ends(0, "6 games");
}
