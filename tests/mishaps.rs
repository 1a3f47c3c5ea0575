//! Being killed, a full disk, a closed pipe, and input past every limit.
#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use common::{Folder, sample};

#[track_caller]
fn wait_until(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Feeds a command, leaves its input open, and kills it once `ready`.
fn kill(folder: &Folder, arguments: &str, input: &[u8], ready: impl Fn() -> bool) {
    let mut child = folder.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input).unwrap();
    wait_until(ready);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn killed_writers_leave_what_was_there() {
    let folder = Folder::with("1. d4 *\n\n");
    let (before, blocks) = (folder.read("a.plp"), "no game on this line\n".repeat(1_300_000));
    kill(&folder, "compress -o a.plp --force -T1", blocks.as_bytes(), || true);
    assert_eq!(folder.read("a.plp"), before);

    kill(&folder, "append a.plp -T1", blocks.as_bytes(), || folder.read("a.plp").len() > before.len());
    assert_eq!(folder.run("decompress -c a.plp").ends(0, "interrupted").text(), "1. d4 *\n\n");

    kill(&folder, "record a.plp", b"e4 e5\n", || {
        std::fs::read(folder.path("a.plp.journal")).is_ok_and(|journal| journal.ends_with(b"e7e5\n"))
    });
    folder.feed("record a.plp", "Nf3 *").ends(0, "game 2");
    assert_eq!(folder.ok("cat a.plp --format uci").text(), "d2d4\ne2e4 e7e5 g1f3\n");
}

#[test]
fn a_full_disk_is_one_line_and_leaves_nothing() {
    let folder = Folder::with(sample());
    let before = folder.read("a.plp");
    for command in ["compress a.pgn -o b.plp", "decompress a.plp -o b.pgn", "append a.plp a.pgn"] {
        let ran = folder.shell(&format!("trap '' XFSZ; ulimit -f 4; plypack {command}")).ends(1, "too large");
        assert_eq!(ran.said.lines().count(), 1);
    }
    folder.shell("plypack cat a.plp > /dev/full").ends(1, "No space left");
    assert!(folder.names() == ["a.pgn", "a.plp"] && folder.read("a.plp") == before);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::with(sample());
    for command in ["cat a.plp", "decompress -c a.plp"] {
        assert_eq!(folder.shell(&format!("set -o pipefail; plypack {command} | head -c 6")).ends(0, "").said, "");
    }
}

#[test]
fn text_that_invites_rescanning_comes_back() {
    let folder = Folder::new();
    for unit in ["[Event \"", "[Event \"a\"]\n\n1. e4 {x *\n\n", "{\n"] {
        let text = unit.repeat((2 << 20) / unit.len());
        assert!(
            folder.feed("decompress", folder.feed("compress --level fast", text.clone()).out).out == text.as_bytes()
        );
    }
}

#[test]
fn input_past_the_limits_comes_back_with_a_warning() {
    let folder = Folder::new();
    for (start, unit, bytes) in [
        ("1. e4 ", "(1. d4 ", 20 << 20),
        ("1. e4 {", "words\n", 20 << 20),
        ("", "Nf3 Nf6 Ng1 Ng8 ", 5 << 20),
        ("", "[Tag \"value\"]\n", 20 << 20),
    ] {
        let text = format!(
            "1. c4 *\n\n[Event \"long\"]\n{start}{}\n*\n\n[Event \"next\"]\n\n1. f4 *\n",
            unit.repeat(bytes / unit.len())
        );
        let archive = folder.feed("compress --level fast", text.clone()).ends(0, "limit").out;
        assert!(folder.feed("decompress", archive.clone()).out == text.as_bytes());
        let moves = folder.feed("cat --format uci", archive);
        assert!(moves.text().starts_with("c2c4\n") && moves.text().ends_with("\nf2f4\n"));
    }
}
