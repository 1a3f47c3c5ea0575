//! `cat`, `tree`, `index` and `append` as a database keeper uses them.
#![cfg(all(feature = "cli", unix))]

use std::io::Write;
use std::time::{Duration, Instant};

use crate::common::{Folder, sample};
use serde_json::json;

fn count(folder: &Folder, arguments: &str) -> u64 {
    folder.ok(&format!("cat --count {arguments}")).text().trim().parse().unwrap()
}

#[test]
fn mistakes_are_pointed_at() {
    let folder = Folder::with("[Event \"Rock and Roll\"]\n\n1. e4 *\n");
    assert_eq!(count(&folder, "a.plp --where Event=Rock_and_Roll"), 1);
    for (arguments, words) in [
        ("--where WhiteElo>=2500_and_BlackElo>=2500", "--filter"),
        ("--where WhiteElo>high", "no number"),
        ("--filter ECO=B20_or_(ECO=B21", "closing parenthesis"),
        ("--filter Event=Rock_Roll", "at character 12"),
        ("--filter moves(e5)", "illegal"),
        (&format!("--filter {}", "(".repeat(200)), "limit of 100"),
        ("--shard 0/2", "from 1"),
    ] {
        folder.run(&format!("cat a.plp {arguments}")).ends(2, words);
    }
}

#[test]
fn any_source_numbers_its_games_on() {
    let folder = Folder::with(sample());
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("a.zip")).unwrap());
    for (name, bytes) in [("readme.txt", b"1. e4 *".to_vec()), ("a.PGN", sample())] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
    folder.shell("gzip -k a.pgn; xz -k a.pgn").ends(0, "");
    let one = folder.ok("cat a.plp --games 7").out;
    for source in ["a.plp", "a.pgn", "a.pgn.gz", "a.pgn.xz", "a.zip"] {
        assert!(folder.ok(&format!("cat a.plp {source} --games 207")).out == one, "{source}");
        assert!(folder.feed("cat --games 7", folder.read(source)).out == one, "{source}");
    }
    folder.feed("cat", "Dear reader,\n").ends(3, "not a plypack archive");
    let cut = [folder.read("a.plp"), folder.read("a.plp")[..999].to_vec()].concat();
    assert!(folder.feed("cat", cut).ends(3, "cut off").out == sample());
}

#[test]
fn shards_samples_and_listed_games() {
    let folder = Folder::with(sample());
    let shards = [1, 2, 3].map(|shard| folder.ok(&format!("cat a.plp a.pgn --shard {shard}/3")).out);
    assert!(shards.concat() == sample().repeat(2) && shards.iter().all(|shard| !shard.is_empty()));
    let drawn = |arguments: &str| folder.ok(&format!("cat --sample 0.3 --format uci {arguments}")).out;
    assert!(drawn("a.plp --seed 7 -T 1") == drawn("a.pgn --seed 7 -T 3") && drawn("a.plp --seed 7") != drawn("a.plp"));
    assert!((40..80).contains(&count(&folder, "a.plp --sample 0.3")));
    folder.write("list", "3\r\n10-12, 199-\n");
    assert_eq!(count(&folder, "a.plp --games @list"), 6);
}

#[test]
fn duplicates_are_told_from_repeats() {
    let game = |white: &str, date: &str, round: &str| {
        format!("[White \"{white}\"]\n[Black \"Tal\"]\n[Date \"{date}\"]\n[Round \"{round}\"]\n\n1. e4 e5 1/2-1/2\n\n")
    };
    let games = [
        (game("Réti, Richard", "2023.??.??", "3"), true),
        (game("RETI, R.", "2023.07.09", "3.1"), false),
        (game("Richard Reti", "????.??.??", "?"), false),
        (game("Reti", "2023.07.09", "4"), true),
        (game("Reti", "2024.07.09", "3"), true),
        (game("Euwe", "2023.??.??", "3"), true),
    ];
    let folder = Folder::with(games.iter().map(|(text, _)| text.as_str()).collect::<String>());
    let kept: String = games.iter().filter(|(_, kept)| *kept).map(|(text, _)| text.as_str()).collect();
    folder.ok("cat a.plp a.pgn --unique -o b.plp");
    assert_eq!(folder.ok("decompress b.plp -c").text(), kept);
    assert_eq!(folder.ok("cat a.plp --duplicates --fields game").text(), "game\n2\n3\n");
    folder.run("cat a.plp -o b.plp").ends(1, "--force");
    folder.write("more.pgn", game("Reti", "2023.01.01", "3") + &game("Keres", "2023.01.01", "3"));
    folder.run("append b.plp more.pgn --unique").ends(0, "1 duplicate left out");
    assert_eq!(count(&folder, "b.plp"), 5);
}

#[test]
fn a_bare_copy_yields_where_the_source_can_be_read_twice() {
    let text = "1. e4 *\n\n1. e4 {Best} *\n\n";
    let folder = Folder::with(text);
    assert_eq!(folder.run("cat a.plp --unique").ends(0, "1 duplicate left out").text(), &text[9..]);
    assert_eq!(folder.feed("cat --unique", text).text(), text);
    folder.run("append b.plp a.pgn --unique").ends(0, "1 duplicate left out");
    assert_eq!(folder.ok("cat b.plp").text(), &text[9..]);
}

#[test]
fn strip() {
    let folder = Folder::with("1. e4! {Best} (1. d4 {Also}) e5 *\n");
    assert!(folder.ok("cat a.plp --strip comments,nags").text().ends_with("]\n\n1. e4 (1. d4) 1... e5 *\n\n"));
    for (moves, kinds, exported) in [
        (
            "1. e4 e5 2. Ke3! {x} Nc6 (2... d6) ; y\n3. Sf3?! 1-0",
            "comments,variations,nags",
            "1. e4 e5\n% 2. Ke3 Nc6 3. Sf3\n1-0",
        ),
        ("1. e4 (1. Ke2 {x} e5 (d5)) e5 *", "comments", "1. e4\n% 1. Ke2 e5 (d5)\n1... e5 *"),
        ("1. e4 {a {b} then d4} e5 *", "comments", "1. e4\n% e5\n*"),
        ("1. e4 {never closed *", "comments", "1. e4 *"),
        ("1. e4 (1. d4 d5", "comments", "1. e4 (1. d4 d5) *"),
        ("$1 1. e4 {a} (1. d4) $2 e5 ; b}\n*", "variations", "1. e4 $1 $2 {a} 1... e5 {b)} *"),
    ] {
        let ran = folder.feed(&format!("cat --strip {kinds}"), format!("[Event \"A\"]\n\n{moves}"));
        assert_eq!(ran.text().split_once("\n\n").unwrap().1.trim_end(), exported);
    }
}

#[test]
fn a_tree_counts_transpositions_and_first_visits() {
    let folder = Folder::with(
        "[WhiteElo \"2000\"]\n\n1. Nf3 d5 2. d4 Nf6 3. Ng1 Ng8 4. Nf3 e6 1-0\n\n[BlackElo \"1801\"]\n\n1. d4 d5 2. Nf3 Nf6 0-1\n\n1. d4 d5 2. Nf3 *\n",
    );
    let expected =
        json!([{"uci": "g8f6", "san": "Nf6", "games": 2, "white": 1, "draws": 0, "black": 1, "average_elo": 1801}]);
    for _ in 0..2 {
        let tree = &folder.ok("tree a.plp --moves d4_d5_Nf3 --json").json()[0];
        assert_eq!((&tree["games"], &tree["moves"]), (&json!(3), &expected));
        folder.ok("index a.plp");
    }
}

#[test]
fn a_bad_index_changes_no_answer() {
    let (folder, search) = (Folder::with(sample()), "cat a.plp --moves e4 --count");
    let expected = folder.ok(search).out;
    folder.ok("index a.plp");
    let mut index = folder.read("a.plp.index");
    assert!(folder.ok(search).said.is_empty());
    index[2000] ^= 1;
    folder.shell("plypack cat a.plp --games 2- -o b.plp; plypack index b.plp").ends(0, "");
    for bad in [index, folder.read("b.plp.index"), b"junk".to_vec()] {
        folder.write("a.plp.index", bad);
        assert_eq!(folder.run(search).ends(0, "passed over").out, expected);
    }
}

#[test]
fn a_followed_file_arrives_once_across_kills() {
    let (folder, text) = (Folder::new(), sample());
    let starts: Vec<usize> = (0..text.len()).filter(|&at| text[at..].starts_with(b"[Event ")).collect();
    for (games, more) in [(3, 700), (3, 701), (9, 20), (150, 0)] {
        folder.write("match.pgn", &text[..starts[games] + more]);
        let mut follower = folder.command("append -q --follow a.plp match.pgn").spawn().unwrap();
        let start = Instant::now();
        while folder.run("cat a.plp --count").text().trim() != games.to_string() {
            assert!(start.elapsed() < Duration::from_secs(60));
        }
        follower.kill().unwrap();
        follower.wait().unwrap();
        assert!(folder.ok("decompress a.plp -c").out == text[..starts[games]]);
    }
    folder.write("match.pgn", &text[..100]);
    folder.run("append --follow a.plp match.pgn").ends(1, "shrunk");
    folder.write("match.pgn", &text[starts[1]..]);
    folder.run("append --follow a.plp match.pgn").ends(1, "replaced");
}
