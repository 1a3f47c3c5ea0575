//! `edit`, `cat --sort`, `cat --split-by`, and zstd's flags.
#![cfg(all(feature = "cli", unix))]

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use plypack::Follower;

use crate::common::{Folder, sample};

const GAMES: &str = "[White \"Aldor,B\"]\r\n[Black \"Wren\"]\r\n[Round \"3.10\"]\r\n[Result \"*\"]\r\n\r\n1. e4 {so} *\r\n\r\n\
[White \"émile\"]\n[Black \"Aldor,B\"]\n[Round \"?\"]\n[WhiteElo \"900\"]\n\n1. d4 d5 1-0\n\n\
[White \"Zeno\"]\n[Round \"3.9\"]\n[WhiteElo \"1000\"]\n\n1. c4 1-0\n\n[White \"zeno\"]\n[Round \"10\"]\n\n1. f4 1-0\n\n";

fn text(folder: &Folder) -> String {
    folder.ok("decompress -c a.plp").text().to_owned()
}

#[test]
fn an_edit_changes_what_it_names_and_no_other_byte() {
    let folder = Folder::with(GAMES);
    let before = folder.read("a.plp");
    folder.run("edit a.plp --where Player=aldor,b --set Player=Bo --dry-run").ends(0, "2 games would be changed");
    for (wrong, words) in [
        ("--delete", "choose the games"),
        ("--unique --delete", "--duplicates"),
        ("--set Player=X", "test of Player"),
        ("--set Result=won", "no result"),
        ("--set A_B=1", "name"),
    ] {
        folder.run(&format!("edit a.plp {wrong}")).ends(2, words);
    }
    folder.run("edit a.plp --set Variant=Shogi").ends(1, "would not fit its start");
    folder.run("edit a.plp --games 9 --delete").ends(1, "9");
    assert!(folder.read("a.plp") == before && folder.names() == ["a.pgn", "a.plp"]);

    folder
        .run_words(["edit", "a.plp", "--where", "Player=aldor,b", "--set", "Player=Bo \"B\"]\n[X"])
        .ends(0, "2 games changed");
    folder.run("edit a.plp --games 1 --set result=0-1 --remove-tag round").ends(0, "1 game changed");
    folder.run("edit a.plp --where White=Zeno --delete").ends(0, "2 games deleted");
    let expected = GAMES[..GAMES.find("[White \"Zeno").unwrap()].replace("Aldor,B", "Bo \\\"B\\\"] [X");
    assert_eq!(text(&folder), expected.replace('*', "0-1").replace("[Round \"3.10\"]\r\n", ""));
}

#[test]
fn an_edit_keeps_other_blocks_the_settings_the_mode_the_link_and_the_index() {
    let folder = Folder::new();
    folder.write("a.pgn", sample());
    folder.shell("for n in 1 2 3; do plypack append a.plp a.pgn --recovery 5; done; plypack index a.plp; chmod 640 a.plp; ln -s a.plp b.plp").ends(0, "");
    let before = folder.read("a.plp");
    folder.ok("edit b.plp --games 201 --set White=New");
    let (after, member) = (folder.read("a.plp"), before.len() / 3);
    assert!(after.starts_with(&before[..member]) && after.ends_with(&before[2 * member..]));
    assert_eq!(fs::metadata(folder.path("a.plp")).unwrap().permissions().mode() & 0o7777, 0o640);
    assert_eq!(fs::read_link(folder.path("b.plp")).unwrap(), Path::new("a.plp"));
    for edit in ["--games 1-150 --delete", "--repack", "--level fast"] {
        folder.ok(&format!("edit a.plp {edit}"));
        let found = folder.ok("cat a.plp --where White=New --fields game");
        assert!(found.text() == "game\n51\n" && found.said.is_empty(), "{edit}: {}", found.said);
    }
    let info = folder.ok("info a.plp --json").json().remove(0);
    assert_eq!([&info["blocks"], &info["recovery_percent"], &info["games"], &info["format_version"]], [1, 5, 450, 3]);
    folder.ok("edit a.plp --games 1- --delete --force");
    assert_eq!(text(&folder), "");
}

#[test]
fn a_running_follower_goes_on_after_an_edit() {
    let folder = Folder::new();
    folder.write("match.pgn", GAMES);
    let [archive, file] = ["a.plp", "match.pgn"].map(|name| folder.path(name));
    let mut follower = Follower::open(archive, file, &Default::default(), &Default::default()).unwrap();
    follower.poll().unwrap();
    folder.shell("plypack edit a.plp --games 4 --delete; plypack edit a.plp --set Event=Other --repack").ends(0, "");
    folder.write("match.pgn", format!("{GAMES}[White \"Last\"]\n\n1. h4 *\n\n"));
    assert_eq!(follower.poll().unwrap().map(|added| added.games), Some(1));
    assert_eq!(folder.ok("cat a.plp --format uci").text(), "e2e4\nd2d4 d7d5\nc2c4\nh2h4\n");
}

#[test]
fn sorting_is_stable_and_puts_unknown_values_last() {
    let folder = Folder::with(GAMES);
    for (order, games) in [
        ("round", "3142"),
        ("-Round", "4132"),
        ("white", "1234"),
        ("-white", "3421"),
        ("-WhiteElo", "3214"),
        ("result,-plies,-game", "1243"),
    ] {
        assert_eq!(
            folder.ok(&format!("cat a.plp --sort {order} --fields game")).text().replace(['\n'], ""),
            format!("game{games}"),
            "{order}"
        );
    }
    folder.shell("plypack cat --sort round -o b.plp < a.pgn").ends(0, "4 games");
    assert_eq!(folder.ok("cat b.plp --format uci").text(), "c2c4\ne2e4\nf2f4\nd2d4 d7d5\n");
    folder.run("cat a.plp --sort Rund").ends(0, "Rund is no column");
    folder.run("cat a.plp --sort moves").ends(2, "no list");
}

#[test]
fn each_value_has_a_file_of_its_own_within_the_folder() {
    let values = ["../up", ".._up", "a", "A", "CON", "unknown", "?", &"é".repeat(200)];
    let folder = Folder::with(values.map(|value| format!("[White \"{value}\"]\n\n1. e4 *\n\n")).concat().repeat(2));
    folder.shell("mkdir out; echo mine > out/unknown.csv").ends(0, "");
    folder.run("cat a.plp --split-by white -o out/{}.csv").ends(1, "exists");
    assert_eq!(folder.shell("ls out").text(), "unknown.csv\n");
    folder.shell("ulimit -n 20; plypack cat a.plp --split-by white --fields game -o 'new/{}.csv'").ends(0, "8 files");
    // No file is hidden, and the names differ also on a file system that ignores case.
    let listed = folder.shell("ls new").ends(0, "").text().to_ascii_lowercase();
    assert_eq!(listed.lines().collect::<BTreeSet<_>>().len(), 8);
    assert_eq!(folder.read("new/A.csv"), b"game\n4\n12\n");
    assert_eq!(folder.read("new/a~2.csv"), b"game\n3\n11\n");
    assert_eq!(folder.names(), ["a.pgn", "a.plp", "new", "out"]);
}

#[test]
fn the_flags_of_zstd() {
    let folder = Folder::new();
    folder.write("a.pgn", GAMES);
    let listed = folder
        .shell("plypack -k a.pgn; mv a.pgn b.pgn; plypack -d a.pgn.plp; plypack compress -k b.pgn; plypack -l *.plp")
        .ends(0, "");
    assert!(folder.read("a.pgn") == GAMES.as_bytes() && listed.text().lines().all(|line| line.contains("4 games")));
    folder.run("-d a.pgn.plp").ends(1, "exists");
}
