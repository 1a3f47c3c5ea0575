//! Every command takes the same sources, and nothing in them is passed over in silence.
#![cfg(all(feature = "cli", unix))]

use std::io::Write;

use crate::common::{Folder, project};

const GAME: &str = "[White \"Åldor, Bo\"]\n\n1. e4 e5 1-0\n\n";

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn renamed(mut zip: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(at) = zip.windows(from.len()).position(|window| window == from) {
        zip[at..][..to.len()].copy_from_slice(to);
    }
    zip
}

#[test]
fn every_command_reads_every_source() {
    let folder = Folder::with(GAME);
    folder.write("wide.pgn", utf16(GAME));
    folder.shell("gzip -k a.pgn wide.pgn a.plp; xz -k a.pgn").ends(0, "");
    folder.write("a.zip", zip(&[("games.txt", GAME.as_bytes())]));
    folder.write("nested.zip", zip(&[("in.zip", &zip(&[("a.pgn.gz", &folder.read("a.pgn.gz"))]))]));
    let board = folder.ok("show a.plp --fen").out;
    for source in ["a.pgn", "wide.pgn", "wide.pgn.gz", "a.plp.gz", "a.pgn.xz", "a.zip", "nested.zip"] {
        assert_eq!(folder.ok(&format!("cat {source}")).text(), GAME, "{source}");
        assert_eq!(folder.feed("show --fen", folder.read(source)).out, board, "{source}");
        assert_eq!(folder.ok(&format!("bench {source} --json")).json()[0]["plies"], 2, "{source}");
        folder.ok(&format!("append {source}.plp {source}"));
        assert_eq!(folder.ok(&format!("decompress -c {source}.plp")).text(), GAME, "{source}");
        let stored = folder.feed("decompress", folder.ok(&format!("compress -c {source}")).out).out;
        assert_eq!(stored, if source.starts_with("wide") { utf16(GAME) } else { GAME.into() }, "{source}");
    }
    assert_eq!(folder.feed("decompress", folder.ok("compress -c --raw a.zip").out).out, folder.read("a.zip"));
    assert_eq!(folder.feed("cat --count", "\n").ends(0, "").text(), "0\n");
}

#[test]
fn a_zip_hides_nothing() {
    let (folder, game) = (Folder::new(), GAME.as_bytes());
    let whole = zip(&[
        ("a.pgn", game),
        ("b.pgn", game),
        ("c.pgo", game),
        ("notes.txt", b"1. d4 is good"),
        ("x.pgn", b"<html>"),
    ]);
    let ran = folder.feed("cat --count", renamed(whole.clone(), b"b.pgn", b"a.pgn")).ends(0, "notes.txt");
    assert!(ran.text() == "3\n" && ran.said.contains("x.pgn"));
    folder.feed("cat --count", &whole[..whole.len() - 30]).ends(1, "zip input is cut off");
    let mut damaged = whole;
    damaged[45] ^= 4;
    folder.feed("append a.plp", damaged).ends(1, "damaged");

    let document = zip(&[("word/document.xml", b"<w/>")]);
    let stored = folder.feed("compress", document.clone()).ends(0, "document.xml").out;
    assert_eq!(folder.feed("decompress", stored).out, document);
    let deep = (0..10).fold(GAME.into(), |inner: Vec<u8>, _| zip(&[("in.zip", &inner)]));
    folder.feed("cat", deep).ends(1, "limit of 8");
}

#[test]
fn append_refuses_what_holds_no_game() {
    let folder = Folder::with(GAME);
    let before = folder.read("a.plp");
    for source in [
        b"<html><h1>502</h1>\nBad gateway</html>".to_vec(),
        zip(&[("a.txt", b"Hello")]),
        b"7z\xbc\xaf\x27\x1c".to_vec(),
    ] {
        folder.feed("append a.plp a.pgn -", source).ends(1, "no games found");
        assert_eq!(folder.read("a.plp"), before);
    }
    folder.feed("append a.plp", "\n").ends(0, "0 games");
}

#[test]
fn text_that_is_no_game_is_copied_or_named() {
    let folder = Folder::with(GAME);
    folder.write("list.txt", "a shopping list");
    folder.ok("compress a.pgn list.txt a.pgn -o all.plp --level fast --recovery 7");
    let text = folder.ok("decompress -c all.plp").out;
    for command in ["cat all.plp -fo b.plp", "compress all.plp -fo b.plp"] {
        folder.ok(command);
        assert_eq!(folder.ok("decompress -c b.plp").out, text);
    }
    folder.feed("cat a.pgn - --games 2 -fo b.plp", folder.read("all.plp")).ends(0, "is no game");
    let info = folder.ok("info b.plp --json").json().remove(0);
    assert!(info["games"] == 1 && info["level"] == "fast" && info["recovery_percent"] == 7);
}

#[test]
fn a_text_that_breaks_off_is_named() {
    let (folder, text) = (Folder::new(), GAME.repeat(2));
    for cut in [GAME.len() + 4, GAME.len() + 22, text.len() - 9] {
        folder.feed("compress --strict", &text.as_bytes()[..cut]).ends(1, "middle of a game");
    }
    folder.write("a.pgn", "1. e4 e5 2. Sf3 Sc6 1-0\n");
    folder.ok("compress a.pgn -o a.plp");
    folder.ok("index a.plp");
    for source in ["a.pgn", "a.plp"] {
        for command in [
            "tree",
            "cat --fields plies",
            "cat --per ply",
            "cat --count --moves d4",
            "cat --count --where plies>2",
            "cat --strip nags",
        ] {
            folder.run(&format!("{command} {source}")).ends(0, "1 game cut short");
        }
        assert_eq!(folder.ok(&format!("cat {source} --fields white")).said, "");
    }
}

#[test]
fn exported_games_are_read_alike_by_pgn_extract() {
    let folder = Folder::new();
    let is_installed = std::path::Path::new("/usr/games/pgn-extract").exists();
    assert!(is_installed || !cfg!(target_os = "linux") || std::env::var_os("CI").is_none(), "pgn-extract is needed");
    for entry in std::fs::read_dir(project("tests/odd-pgn")).unwrap().map(Result::unwrap) {
        let (name, text) = (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap());
        for kinds in ["nags", "comments"].into_iter().filter(|_| name.ends_with(".pgn")) {
            let exported = folder.feed(&format!("cat --strip {kinds}"), text.clone()).ends(0, "").out;
            let moves = folder.feed("cat --format uci", text.clone()).out;
            let again = folder.feed("cat --format uci", exported.clone());
            assert!(again.out == moves && again.said.is_empty(), "{name}");
            let mut lines = exported.split(|&byte| byte == b'\n');
            assert!(
                lines.all(|line| line.len() < 80 || line.starts_with(b"[") || !line.trim_ascii().contains(&b' ')),
                "{name}"
            );
            // It knows no variants but Chess960, and objects to null moves and to very long words.
            let is_variant = String::from_utf8_lossy(&exported)
                .split("[Variant \"")
                .skip(1)
                .any(|rest| !rest.starts_with(['S', 'F']) && !rest.starts_with("Chess960"));
            if is_installed && !is_variant && !name.starts_with("long-") {
                folder.write("out.pgn", exported);
                let read = folder.shell("/usr/games/pgn-extract -s --quiet --allownullmoves out.pgn").ends(0, "");
                let games =
                    String::from_utf8_lossy(&read.out).lines().filter(|line| line.starts_with("[Event ")).count();
                assert_eq!(
                    (games, read.said.as_str()),
                    (moves.iter().filter(|&&byte| byte == b'\n').count(), ""),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_zip_that_was_made_to_be_split_is_read() {
    let folder = Folder::new();
    for mark in [b"PK\x07\x08", b"PK00"] {
        // As in such a zip, the offsets of the members count the mark.
        let mut file = std::io::Cursor::new(mark.to_vec());
        file.set_position(4);
        let mut zip = zip::ZipWriter::new(file);
        zip.start_file("a.pgn", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(GAME.as_bytes()).unwrap();
        folder.write("a.zip", zip.finish().unwrap().into_inner());
        assert_eq!(folder.ok("cat a.zip").text(), GAME);
        folder.run("compress a.zip --rm").ends(1, "--rm keeps a zip");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn wide_rows_take_little_memory() {
    let moves = "Nf3 Nf6 Ng1 Ng8 ".repeat(150);
    let folder = Folder::with(
        (0..40)
            .map(|game| format!("[Round \"{game}\"]\n\n{{{}}} {moves}*\n\n", "word ".repeat(4000)))
            .collect::<String>(),
    );
    let script = "ulimit -v 400000; plypack cat a.plp -T1 --per ply --fields pgn -o a.parquet";
    folder.shell(script).ends(0, "");
}
