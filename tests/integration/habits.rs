//! What a user of zstd and of the shell expects.
#![cfg(all(feature = "cli", unix))]

use crate::common::{Folder, sample};

#[test]
fn the_short_flags() {
    let folder = Folder::with(sample());
    let script = "
        gzip -c a.pgn > b.pgn.gz
        plypack -c b.pgn.gz | plypack -d | cmp - a.pgn
        plypack < b.pgn.gz | plypack -d | cmp - b.pgn.gz
        plypack -k --level fast a.pgn && plypack -l a.pgn.plp | grep -q 'level fast'
        plypack -t a.pgn.plp
        cp a.pgn c.pgn && plypack --rm c.pgn && test ! -e c.pgn
        plypack -d --rm c.pgn.plp && test ! -e c.pgn.plp && cmp a.pgn c.pgn";
    folder.shell(script).ends(0, "");
    folder.write("cut.plp", &folder.read("a.plp")[..500]);
    folder.run("-t cut.plp").ends(3, "damaged");
    folder.write("list.txt", "a shopping list");
    folder.run("-c list.txt").ends(0, "no games");
}

#[test]
fn tar_packs_and_unpacks_through_the_command() {
    let folder = Folder::with(sample());
    // GNU tar adds `-d` to the program when it reads. The tar of macOS runs the program as it is given.
    let is_gnu = folder.shell("tar --version").text().contains("GNU tar");
    let reader = if is_gnu { "plypack" } else { "plypack -d" };
    folder.shell("tar --use-compress-program plypack -cf a.tar.plp a.pgn; mkdir out").ends(0, "");
    folder.shell(&format!("tar --use-compress-program '{reader}' -xf a.tar.plp -C out")).ends(0, "");
    assert!(folder.read("out/a.pgn") == sample());
}

#[test]
fn an_input_is_removed_only_if_all_of_it_is_stored() {
    let folder = Folder::with(sample());
    folder
        .shell("gzip -c a.pgn | head -c 9000 > cut.pgn.gz; cp a.plp a.pgn.plp; head -c 500 a.plp > cut.plp")
        .ends(0, "");
    folder.run("--rm --keep-partial cut.pgn.gz").ends(1, "it is kept");
    folder.run("--rm a.pgn").ends(1, "exists");
    folder.run("--rm -f --no-check a.pgn").ends(2, "check");
    folder.run("--rm a.pgn -o /dev/null").ends(2, "a file");
    folder.run("-d --rm cut.plp").ends(3, "damaged");
    folder.run("append a.plp a.pgn --rm").ends(2, "--rm");
    folder.run("apend a.plp a.pgn --rm").ends(1, "apend");
    folder
        .shell("cp a.pgn q.pgn; echo '1. e4 *' | gzip > q.pgn.gz; plypack -f --rm q.pgn q.pgn.gz")
        .ends(1, "another input");
    assert!(folder.ok("decompress -c q.pgn.plp").out == sample());
    assert!(["cut.pgn.gz", "a.pgn", "cut.plp", "q.pgn.gz"].iter().all(|name| folder.path(name).exists()));
}

#[test]
fn utf16_is_searched_and_comes_back_exactly() {
    let text = format!("\u{feff}[White \"Åldor 😀\"]\r\n\r\n1. e4 *\r\n\r\n{}", String::from_utf8(sample()).unwrap());
    for (level, unit) in [("fast", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("default", u16::to_be_bytes)] {
        let folder = Folder::new();
        let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
        folder.write("a.pgn", &bytes);
        folder.ok(&format!("compress a.pgn a.pgn --strict --level {level} -o a.plp"));
        assert!(folder.ok("cat a.plp").out == folder.ok("cat a.pgn a.pgn").out);
        folder.ok("compress a.plp -o b.plp");
        folder.ok("edit b.plp --repack");
        assert!(folder.ok("decompress -c b.plp").out == bytes.repeat(2));
        assert_eq!(folder.ok("info b.plp --json").json()[0]["pgn_bytes"], 2 * bytes.len());

        folder.ok("edit a.plp --games 202- --delete");
        folder.ok("edit a.plp --games 1 --set White=Wren");
        let renamed: Vec<u8> = text.replace("Åldor 😀", "Wren").encode_utf16().flat_map(unit).collect();
        assert!(folder.ok("decompress -c a.plp").out == renamed);

        for (event, line_end) in [("a", "\n"), ("ab", "\n"), ("a", "\r\n"), ("ab", "\r\n")] {
            let plain = format!("[Event \"{event}\"]\n\n1. e4 *\n").replace('\n', line_end).into_bytes();
            for joined in [[&bytes[..], &plain], [&plain, &bytes[..]]] {
                folder.feed("cat --count", joined.concat()).ends(0, "UTF-16 and in UTF-8");
            }
        }

        let broken = [&bytes[..40], &unit(0xd800), &bytes[40..], b"x"].concat();
        assert!(folder.feed("decompress", folder.feed("compress", broken.clone()).out).out == broken);
    }
}

#[test]
fn standard_input_is_never_replaced() {
    let folder = Folder::new();
    folder.write("in.pgn", "[White \"in\"]\n\n1. e4 *\n\n[White \"out\"]\n\n1. d4 *\n");
    folder.shell("plypack cat --split-by white -fo '{}.pgn' < in.pgn").ends(1, "also an input");
    assert!(folder.names() == ["in.pgn"] && folder.read("in.pgn").ends_with(b"d4 *\n"));
}

#[test]
fn a_limit_on_the_size_of_files_leaves_no_part() {
    let folder = Folder::with(sample());
    folder.shell("ulimit -f 20; plypack decompress a.plp -o b.pgn").ends(1, "too large");
    assert_eq!(folder.names(), ["a.pgn", "a.plp"]);
}

#[test]
fn the_first_games_of_an_archive_that_is_still_arriving() {
    let folder = Folder::with(sample());
    let whole = folder.read("a.plp");
    folder.write("part.plp", [&whole[..], &whole[..500]].concat());
    assert!(folder.ok("cat part.plp --games 1-2").out == folder.ok("cat a.pgn --games 1-2").out);
    folder.run("cat part.plp --games 201").ends(3, "damaged");
}

#[test]
fn a_follower_waits_for_its_file() {
    let folder = Folder::new();
    let script = "
        plypack append --follow m.plp m.pgn 2> said & trap 'kill $!' EXIT
        until grep -q waiting said; do kill -0 $!; sleep 0.05; done
        printf '[Event \"A\"]\\n\\n1. e4 1-0\\n\\n' > m.pgn
        until grep -q added said; do kill -0 $!; sleep 0.05; done
        plypack cat m.plp --count";
    assert_eq!(folder.shell(script).ends(0, "").text(), "1\n");
}
