//! Being killed, a full disk, a closed pipe, and input past every limit.
#![cfg(all(feature = "cli", target_os = "linux"))]

use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::common::{Folder, sample};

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
fn output_that_is_cut_short_exits_with_141() {
    let folder = Folder::with(sample());
    folder.write("big.pgn", sample().repeat(12));
    for script in [
        "set -o pipefail; plypack compress -c --level fast big.pgn | head -c 100",
        "mkfifo pipe; head -c 100 pipe & plypack decompress a.plp -o pipe",
    ] {
        assert_eq!(folder.shell(script).ends(141, "").said, "");
    }
}

#[test]
fn a_signal_leaves_nothing_behind_and_is_raised_again() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::with("1. d4 *\n\n");
    let (before, blocks) = (folder.read("a.plp"), "no game on this line\n".repeat(1_300_000));
    for (command, signal) in [("append a.plp", 2), ("append new.plp", 15), ("compress -o new.plp", 15)] {
        let mut child = std::process::Command::new("env")
            .args(["--default-signal", "--ignore-signal=HUP", env!("CARGO_BIN_EXE_plypack"), "-T1"])
            .args(command.split(' '))
            .current_dir(folder.path(""))
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(blocks.as_bytes()).unwrap();
        wait_until(|| folder.names().len() > 2 || folder.read("a.plp") != before);
        folder.shell(&format!("kill -HUP {0}; kill -{signal} {0}", child.id())).ends(0, "");
        assert_eq!(child.wait().unwrap().signal(), Some(signal), "{command}");
        assert!(folder.names() == ["a.pgn", "a.plp"] && folder.read("a.plp") == before, "{command}");
    }
}

#[test]
fn an_input_is_never_the_output() {
    let folder = Folder::with("1. d4 *\n");
    let before = folder.read("a.plp");
    for script in ["compress -f -o a.pgn < a.pgn", "append a.plp < a.plp", "compress -c a.pgn >> a.pgn"] {
        folder.shell(&format!("plypack {script}")).ends(1, "is also");
    }
    assert!(folder.read("a.pgn") == b"1. d4 *\n" && folder.read("a.plp") == before);
    folder.ok("append a.plp a.plp");
    folder.run("verify a.plp").ends(0, "2 games");
}

#[test]
fn a_link_is_written_through() {
    let folder = Folder::with("1. d4 *\n");
    let script = "ln -s /proc/self/fd/1 out; echo first > log; plypack decompress a.plp -fo out >> log
        echo old > target; ln -s target link; plypack decompress a.plp -fo link; test -L link -a -L out; cat log target";
    assert_eq!(folder.shell(script).ends(0, "").text(), "first\n1. d4 *\n1. d4 *\n");
}

#[test]
fn new_files_are_as_private_as_their_inputs() {
    let script = "echo '1. d4 *' | tee a > b; chmod 640 a; chmod 604 b; touch -d @1000000000 a
        plypack compress a; plypack decompress a.plp -o back; stat -c '%a %Y' a.plp back
        plypack compress b a -o both; plypack append added a; plypack compress -o piped < a
        echo e4 | plypack record added; stat -c %a both added piped added.journal";
    assert_eq!(Folder::new().shell(script).ends(0, "").text(), "640 1000000000\n640 1000000000\n600\n640\n640\n640\n");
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

/// Runs the command under strace, which makes some of its system calls fail. `None` where strace is not installed.
fn with_failing(folder: &Folder, calls: &str, command: &str) -> Option<crate::common::Ran> {
    let is_installed = folder.shell("strace -o /dev/null true").code == Some(0);
    assert!(is_installed || std::env::var_os("CI").is_none(), "strace is needed");
    is_installed.then(|| folder.shell(&format!("strace -f -o /dev/null -e inject={calls} plypack {command}")))
}

#[test]
fn a_file_system_without_locks_is_named_and_gets_no_empty_archive() {
    let folder = Folder::with(sample());
    let Some(ran) = with_failing(&folder, "flock:error=ENOLCK", "append new.plp a.pgn") else { return };
    ran.ends(1, "its file system cannot lock it");
    assert_eq!(folder.names(), ["a.pgn", "a.plp"]);
    with_failing(&folder, "flock:error=ENOLCK", "compress a.pgn -f -o a.plp").unwrap().ends(0, "");
}

/// NFS locks only a file that is open for writing. On SMB, a lock keeps other handles from reading.
#[test]
fn a_lock_is_taken_for_writing_and_the_archive_is_read_only_through_it() {
    let folder = Folder::with(sample());
    folder.ok("index a.plp");
    for command in ["edit a.plp --where Round=7 --set Event=X", "append a.plp a.pgn", "compress a.pgn -f -o a.plp"] {
        if with_failing(&folder, "flock:error=ENOLCK", "--version").is_none() {
            return;
        }
        let calls = "openat,flock,read,pread64,close";
        folder.shell(&format!("strace -y -s0 -o calls -e trace={calls} plypack -T1 {command}")).ends(0, "");
        let calls = String::from_utf8(folder.read("calls")).unwrap();
        let calls: Vec<&str> = calls.lines().filter(|call| call.contains("/a.plp>")).collect();
        let lock = calls.iter().position(|call| call.starts_with("flock(")).unwrap();
        assert!(calls[lock - 1].contains("O_RDWR"), "{command}: {}", calls[lock - 1]);
        // A handle that is opened later may only be compared with the locked one, and so is closed at once.
        let mut opened = calls[lock..].windows(2).filter(|pair| pair[0].starts_with("openat("));
        assert!(opened.all(|pair| pair[1].starts_with("close(")), "{command}: {calls:#?}");
    }
}

#[test]
fn a_file_system_without_syncs_or_dates_gets_its_output() {
    for calls in
        ["fsync,fdatasync:error=EOPNOTSUPP", "fsync,fdatasync:error=EINVAL", "utimensat,renameat2,linkat:error=EPERM"]
    {
        let folder = Folder::with("1. d4 *\n\n");
        for command in
            ["compress a.pgn -o b.plp", "append b.plp a.pgn", "record b.plp <<< 'e4 *'", "append c.plp b.plp"]
        {
            let Some(ran) = with_failing(&folder, calls, command) else { return };
            ran.ends(0, "");
        }
        assert_eq!(folder.ok("cat c.plp --count").text(), "3\n", "{calls}");
    }
}

#[test]
fn an_append_whose_sync_fails_keeps_no_game() {
    let folder = Folder::with("1. d4 *\n\n");
    let padded = [folder.read("a.plp"), vec![0; 5000]].concat();
    folder.write("a.plp", &padded);
    for calls in ["fdatasync:error=EIO", "fdatasync:error=EIO:when=2", "fsync:error=EIO"] {
        for archive in ["a.plp", "new.plp"] {
            let Some(ran) = with_failing(&folder, calls, &format!("append {archive} a.pgn")) else { return };
            ran.ends(1, "");
            assert!(folder.read("a.plp") == padded && folder.names() == ["a.pgn", "a.plp"], "{calls}");
        }
    }
}

/// Starts `append a.plp`, and waits until it has the lock.
fn waiting_append(folder: &Folder) -> std::process::Child {
    let child = folder.command("append a.plp").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| std::fs::File::open(folder.path("a.plp")).unwrap().try_lock().is_err());
    child
}

#[test]
fn an_append_commits_only_to_the_file_that_was_named() {
    let folder = Folder::with("1. d4 *\n\n");
    let (before, mut append) = (folder.read("a.plp"), waiting_append(&folder));
    folder.shell("ln a.plp old.plp; plypack compress a.plp -o b.plp; mv b.plp a.plp").ends(0, "");
    append.stdin.take().unwrap().write_all(b"1. e4 *\n").unwrap();
    let ended = append.wait_with_output().unwrap();
    assert!(ended.status.code() == Some(1) && String::from_utf8_lossy(&ended.stderr).contains("replaced"));
    assert!(folder.read("a.plp") == before && folder.read("old.plp") == before);
}

#[test]
fn replacing_an_archive_waits_for_its_writer() {
    let folder = Folder::with("1. d4 *\n\n");
    let mut append = waiting_append(&folder);
    let mut replace = folder.command("compress -qf a.pgn -o a.plp").spawn().unwrap();
    std::thread::sleep(Duration::from_millis(300));
    assert!(replace.try_wait().unwrap().is_none());
    append.stdin.take().unwrap().write_all(b"1. e4 *\n").unwrap();
    assert!(append.wait().unwrap().success() && replace.wait().unwrap().success());
}

#[test]
fn only_a_link_that_was_named_is_written_through() {
    let folder = Folder::with("1. d4 *\n");
    let before = folder.read("a.plp");
    folder.shell("ln -s a.plp a.plp.index; plypack index a.plp").ends(1, "is a link");
    folder.shell("ln -s elsewhere a.plp.journal; echo e4 | plypack record a.plp").ends(1, "is a link");
    assert!(folder.read("a.plp") == before && !folder.path("elsewhere").exists());
}

#[test]
fn no_archive_is_called_pgn() {
    let folder = Folder::with("1. d4 *\n");
    for command in ["record new.pgn", "append new.PGN", "compress -o new.pgn"] {
        folder.feed(command, "e4 *\n").ends(1, "ends in .plp");
    }
    assert_eq!(folder.names(), ["a.pgn", "a.plp"]);
}
