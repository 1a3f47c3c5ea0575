//! `compress`, `decompress`, `info`, `verify`, `repair` and `bench`, as a user runs them.
#![cfg(feature = "cli")]

use std::io::Write;

use crate::common::{Folder, sample};

#[test]
fn names_and_habits() {
    let folder = Folder::new();
    folder.write("a.pgn", sample());
    folder.run("compress a.pgn").ends(0, "bits per ply");
    folder.run("compress a.pgn").ends(1, "--force");
    assert_eq!(folder.ok("compress a.pgn --force --quiet").said, "");
    folder.run("decompress a.pgn.plp").ends(1, "--force");
    folder.run("compress a.pgn -o a.pgn --force").ends(1, "also an input");
    folder.run("compress missing.pgn").ends(1, "missing.pgn");
    folder.run("compress a.pgn --level huge").ends(2, "fast, default, best");
    folder.run("compress a.pgn.plp").ends(2, "-o");
    folder.run("compress a.pgn -o nowhere/a.plp").ends(1, "the folder nowhere does not exist");
    folder.run("verify a.pgn missing.plp").ends(3, "missing.plp");
    folder.run("verify missing.plp a.pgn").ends(3, "missing.plp");
    assert!(folder.ok("-dc a.pgn.plp").out == sample() && folder.feed("-dc", folder.feed("-c", "*").out).out == b"*");
    folder.run("compres a.pgn").ends(2, "compress");
    folder.run("decompress a.pgn -o b.pgn").ends(3, "not a plypack archive");
    assert_eq!(folder.names(), ["a.pgn", "a.pgn.plp"]);
    std::fs::remove_file(folder.path("a.pgn")).unwrap();
    folder.ok("decompress a.pgn.plp");
    assert!(folder.read("a.pgn") == sample());
}

#[test]
fn compressed_input_is_unpacked_unless_raw_and_a_cut_is_an_error() {
    let (folder, text) = (Folder::new(), sample().repeat(2));
    let (mut gzip, mut bzip2) = (
        flate2::write::GzEncoder::new(Vec::new(), Default::default()),
        bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast()),
    );
    gzip.write_all(&sample()).unwrap();
    bzip2.write_all(&sample()).unwrap();
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 0];
    let zstd = [&skippable[..], &zstd::encode_all(sample().as_slice(), 3).unwrap()].concat();
    for (name, packed) in
        [("a.pgn.gz", gzip.finish().unwrap()), ("a.pgn.bz2", bzip2.finish().unwrap()), ("a.pgn.zst", zstd)]
    {
        let packed = packed.repeat(2);
        folder.write(name, &packed);
        folder.ok(&format!("compress {name} --force --level fast"));
        assert!(folder.ok("decompress a.pgn.plp -c").out == text);
        assert!(folder.feed("-d", folder.feed("", packed.clone()).out).out == packed);

        let padded = folder.feed("compress --level fast", [&packed[..], &[0; 9000]].concat()).ends(0, "").out;
        assert!(folder.feed("decompress", padded).out == text);
        folder.feed("compress --level fast", [&packed[..], &[0; 9], &packed].concat()).ends(1, "damaged");

        let cut = &packed[..packed.len() - 100];
        folder.feed("compress -o cut.plp", cut).ends(1, "--keep-partial");
        assert!(!folder.path("cut.plp").exists());
        let kept = folder
            .feed("decompress", folder.feed("compress --keep-partial --level fast", cut).ends(0, "cut off").out)
            .out;
        assert!(text.starts_with(&kept) && kept.len() >= text.len() / 2);
    }
}

#[test]
fn zstd_input_that_needs_more_is_not_called_damaged() {
    // Frame headers that name dictionary 7, and a window of 2^41 bytes.
    for (header, need) in [(&[1, 0, 7][..], "dictionary"), (&[0, 0xf8], "memory")] {
        let frame = [&[0x28, 0xb5, 0x2f, 0xfd], header, &[9, 0, 0, b'*']].concat();
        Folder::new().feed("compress --keep-partial", frame).ends(1, need);
    }
}

#[test]
fn json_holds_no_control_character() {
    let folder = Folder::with(format!("[A\u{9b}\x7fb \"{}\u{9b}\"]\n\n*\n", "some text ".repeat(3)));
    for command in ["info a.plp --json", "cat a.plp --format jsonl"] {
        let ran = folder.ok(command);
        assert!(
            ran.text().contains("A\\u009b\\u007fb") && !ran.text().trim_end().contains(char::is_control),
            "{command}"
        );
    }
}

#[test]
fn warnings_name_the_cause_and_strict_makes_them_errors() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}[Event \"A\"]\n\n1. e4 *\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let illegal = b"1. e4 *\n\n[Event \"B\"]\n\n1. e4 e5\n2. Ke3 *\n".to_vec();
    for (text, cause) in [
        (utf16[2..].to_vec(), "UTF-16"),
        (b"a shopping list".to_vec(), "no games"),
        (illegal, "game 2, line 6: illegal move Ke3 at ply 3"),
    ] {
        assert_eq!(folder.feed("decompress", folder.feed("compress", text.clone()).ends(0, cause).out).out, text);
        folder.feed("compress --strict -o a.plp", text).ends(1, cause);
    }
    assert!(folder.names().is_empty());
    assert!(!folder.feed("compress", "[Variant \"\x1b[2J\"]\n*").ends(0, "unknown variant").said.contains('\x1b'));
}

#[test]
fn info_adds_up_and_repacking_keeps_the_settings() {
    let folder = Folder::new();
    folder.write("a.pgn", sample());
    folder.ok("compress a.pgn -o a.plp --level fast --recovery 5");
    (0..3).for_each(|_| drop(folder.feed("append a.plp", "1. e4 e5 *\n\n").ends(0, "1 game")));
    folder.ok("compress a.plp -o b.plp");
    for (name, blocks) in [("a.plp", 4), ("b.plp", 1)] {
        let info = folder.ok(&format!("info {name} --json")).json().remove(0);
        let sum: u64 = info["bytes"].as_object().unwrap().values().map(|bytes| bytes.as_u64().unwrap()).sum();
        assert!(sum == folder.read(name).len() as u64 && info["archive_bytes"] == sum);
        assert!(info["blocks"] == blocks && info["level"] == "fast" && info["recovery_percent"] == 5, "{info}");
    }
    assert!(folder.ok("decompress -c a.plp").out == folder.ok("decompress -c b.plp").out);
}

#[test]
fn damage_is_named_and_repaired_as_far_as_it_can_be() {
    let folder = Folder::with("1. e4 *\n\n1. d4 *\n\n");
    folder.feed("append a.plp", sample()).ends(0, "");
    let whole = folder.read("a.plp");
    let mut bad = whole.clone();
    bad[1000] ^= 4;
    folder.write("bad.plp", &bad);
    folder.run("verify bad.plp").ends(3, "games 3-").ends(3, "mends all");
    folder.run("decompress bad.plp -o out.pgn").ends(3, "repair");
    folder.ok("repair bad.plp -o good.plp");
    assert!(folder.read("good.plp") == whole && folder.read("bad.plp") == bad && !folder.path("out.pgn").exists());

    bad[1000..1100].fill(0);
    folder.write("bad.plp", &bad);
    folder.run("verify a.plp bad.plp").ends(3, "saves 2 games");
    folder.run("repair bad.plp -o good.plp --force").ends(3, "lost games 3-");
    assert_eq!(folder.ok("decompress -c good.plp").text(), "1. e4 *\n\n1. d4 *\n\n");
    folder.run("repair bad.plp -o bad.plp --force").ends(1, "also an input");
}

#[test]
fn bench_ranks_the_codecs() {
    let folder = Folder::with(sample());
    let figures = folder.ok("bench a.pgn --json --svg a.svg").json().remove(0);
    let bits = ["plain", "piece", "model"].map(|codec| figures["codecs"][codec]["bits_per_ply"].as_f64().unwrap());
    assert!(bits[0] > bits[1] && bits[1] > bits[2] && bits[2] > 1.0, "{bits:?}");
    assert_eq!(figures["plies"], folder.ok("info a.plp --json").json()[0]["plies"]);
    assert!(folder.read("a.svg").starts_with(b"<svg"));
}
