//! A follower that is started again, after all that can happen to its archive.
#![cfg(all(feature = "cli", unix))]

use plypack::Follower;

use crate::common::Folder;

fn games(event: &str, rounds: std::ops::Range<usize>) -> String {
    rounds
        .map(|round| format!("[Event \"{event}\"]\n[Round \"{round}\"]\n\n1. e4 {{+0.1/{round}}} e5 1-0\n\n"))
        .collect()
}

fn open(folder: &Folder, archive: &str, file: &str) -> plypack::Result<Follower> {
    Follower::open(folder.path(archive), folder.path(file), &Default::default(), &Default::default())
}

/// Gives how many games the archive has afterwards.
fn follow(folder: &Folder, archive: &str, file: &str) -> u64 {
    let mut follower = open(folder, archive, file).unwrap();
    while follower.poll().unwrap().is_some() {}
    plypack::Archive::open(folder.path(archive)).unwrap().game_count()
}

/// With `m.plp`, into which `m.pgn` was followed in two steps up to 30 games, and has grown to 33.
fn followed() -> Folder {
    let folder = Folder::new();
    for count in [8, 30] {
        folder.write("m.pgn", games("M", 0..count));
        assert_eq!(follow(&folder, "m.plp", "m.pgn"), count as u64);
        folder.shell("test -e backup.plp || cp m.plp backup.plp").ends(0, "");
    }
    folder.write("m.pgn", games("M", 0..33));
    folder.write("other.pgn", games("Other", 0..5));
    folder
}

#[test]
fn each_game_arrives_once() {
    for (script, archive, expected) in [
        ("plypack compress -f m.pgn -o m.plp", "m.plp", 33),
        ("rm *.follow-*; plypack compress -f other.pgn m.pgn -o m.plp", "m.plp", 38),
        ("rm m.plp", "m.plp", 33),
        ("plypack compress -f other.pgn -o m.plp", "m.plp", 38),
        ("mv backup.plp m.plp", "m.plp", 33),
        ("plypack cat m.plp m.plp --unique --strip comments -o p.plp; mv p.plp m.plp", "m.plp", 33),
        ("ln -s m.plp link.plp", "link.plp", 33),
        ("ln m.plp link.plp", "link.plp", 33),
        ("plypack append m.plp other.pgn; plypack append m.plp m.pgn --unique", "m.plp", 38),
        (
            "dd if=/dev/zero of=m.plp bs=1 seek=40 count=20 conv=notrunc; plypack repair m.plp -o p.plp || mv p.plp m.plp",
            "m.plp",
            25,
        ),
    ] {
        let folder = followed();
        folder.shell(script).ends(0, "");
        assert_eq!([(); 2].map(|()| follow(&folder, archive, "m.pgn")), [expected; 2], "{script}");
    }
}

#[test]
fn a_running_follower_notices_another_archive() {
    let folder = followed();
    let mut follower = open(&folder, "m.plp", "m.pgn").unwrap();
    folder.ok("compress -f other.pgn m.pgn -o m.plp");
    folder.write("m.pgn", games("M", 0..34));
    assert_eq!(follower.poll().unwrap().map(|added| added.games), Some(1));
}

#[test]
fn games_with_other_tags_are_neither_doubled_nor_skipped() {
    let folder = followed();
    folder.shell("plypack cat m.plp | sed s/M/N/ | plypack compress -o p.plp; mv p.plp m.plp").ends(0, "");
    assert!(open(&folder, "m.plp", "m.pgn").unwrap_err().to_string().contains("other tags"));
}

#[test]
fn games_that_were_edited_before_they_were_noted_do_not_come_again() {
    for (edit, left) in [("--games 32 --set Event=N", 33), ("--games 31-33 --delete", 30)] {
        let folder = followed();
        folder.shell("mkdir before; cp *.follow-* before").ends(0, "");
        assert_eq!(follow(&folder, "m.plp", "m.pgn"), 33);
        folder.shell(&format!("cp before/* .; plypack edit m.plp {edit}; plypack edit m.plp --repack")).ends(0, "");
        folder.write("m.pgn", games("M", 0..34));
        assert_eq!([(); 2].map(|()| follow(&folder, "m.plp", "m.pgn")), [left + 1; 2], "{edit}");
    }
}
