//! The command's side of stats, sequences, lists and books. `python/tests/test_questions.py` checks their answers against
//! python-chess.
#![cfg(feature = "cli")]

use serde_json::json;

use crate::common::{Folder, sample};

fn game(white: &str, black: &str, more: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n{more}\n{moves}\n\n")
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn players() -> Folder {
    Folder::with(
        [game("Aldor,B", "Hübner", "", "1. e4 c5 1-0"), game("Wren", "Aldor,B", "[ECO \"Z99\"]\n", "1. d4 f5 *")]
            .concat(),
    )
}

#[test]
fn a_wrong_expression_says_where_and_why() {
    let folder = players();
    for (filter, words) in [
        ("san=e4 then san=e5", "character 8 of the filter: `then` and `next` stand only in any"),
        ("any((san=e4 next san=e5) or check=true)", "character 13 of the filter: `then` and `next`"),
        ("any(san=e4 next)", "character 16 of the filter: expected a test"),
        ("any(san=e4 san=e5)", "expected `and`, `or`, `then`, `next`"),
        ("any(any(san=e4))", "character 5 of the filter: any(…) cannot stand within another"),
        ("any(san=Sf3)", "a move is written like e4"),
        ("either(any(hash=1))", "hash has no mirror image"),
        (&format!("{}plies>1{}", "either(".repeat(4), ")".repeat(4)), "limit of 3"),
        (&format!("any({}ply=1{})", "(".repeat(100), ")".repeat(100)), "limit of 100"),
    ] {
        folder.run_words(["cat", "a.plp", "--filter", filter]).ends(2, words);
    }
    folder.run("cat a.plp --where any(san=e4)").ends(2, "--filter");
    folder.run("stats a.plp --by opponent").ends(2, "goes with player");
    folder.run("stats a.plp --sort points").ends(2, "no column \"points\"");
    folder.run("stats a.plp --by Evnt").ends(0, "Evnt is no column");
    folder.run("tree a.plp --depth 2 -o book.txt").ends(2, ".pgn, or in .bin");
    folder.run("tree a.plp --games 2 --depth 2 -o book.bin").ends(1, "no move has a win or a draw");
    folder.run("tree a.plp --depth 2 --min-games 2 -o book.bin").ends(1, "no move is played in enough games");
    folder.run("tree a.plp --moves h4 --depth 2 -o book.pgn").ends(1, "none of the chosen games reaches");
    assert_eq!(folder.names(), ["a.pgn", "a.plp"]);
}

#[test]
fn a_limit_comes_after_sorting_and_stops_reading() {
    let folder = Folder::with(sample());
    let numbers = |source: &str, choice: &str| {
        let rows = folder.feed(&format!("cat {source} --fields game --format jsonl {choice}"), sample()).json();
        rows.iter().map(|row| row["game"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    for source in ["a.plp", "-"] {
        for choice in ["--where WhiteElo>=2000", "--sort -plies", "--unique", "--sample 0.5"] {
            assert_eq!(numbers(source, &format!("{choice} --limit 7")), numbers(source, choice)[..7], "{choice}");
        }
        assert_eq!(numbers(source, "--limit 0"), [0; 0]);
        assert_eq!(numbers(source, "--limit 2 --per ply").last(), Some(&2));
    }
    folder.ok("cat a.plp --sort -plies --limit 5 --split-by result -o {}.part.pgn");
    let parts: Vec<_> = folder.names().into_iter().filter(|name| name.ends_with(".part.pgn")).collect();
    assert_eq!(folder.ok(&format!("cat {} --count", parts.join(" "))).text(), "5\n");
    folder.write("cut.pgn", "1. e4 e5 *\n\n1. e4 Kz9 *\n");
    assert_eq!(folder.ok("tree cut.pgn --limit 1").said, "");
    folder.write("damaged.plp", &folder.read("a.plp")[..100]);
    assert_eq!(folder.ok("cat a.plp damaged.plp --limit 200 --count").text(), "200\n");
    folder.run("cat a.plp damaged.plp --limit 201 --count").ends(3, "damaged.plp");
}

#[test]
fn a_list_of_values_is_read_as_it_is_saved() {
    let folder = players();
    let count = |list: &[u8], name: &str| {
        folder.write("list", list);
        folder.run(&format!("cat a.plp --among {name}=list --count"))
    };
    for list in [&b"\xef\xbb\xbf\"aldor,b\"\r\n\r\nx\r\n"[..], b"x\rAldor,B ", &utf16("Hu\u{308}bner\r\nWren")] {
        assert_eq!(count(list, "Player").text(), "2\n");
    }
    assert_eq!(count(b"game\n02\n7", "game").text(), "1\n");
    assert_eq!(count(b"\n", "White").text(), "0\n");
    count(b"H\xfcbner", "Player").ends(2, "not text in UTF-8");
    count(b"Wren;2000", "Player").ends(0, "one whole value a line");
    count(b"first", "game").ends(2, "no number");
    folder.write("list", "");
    folder.run("edit a.plp --among White=list --delete").ends(0, "0 games deleted");
}

#[test]
fn names_are_changed_in_one_pass_by_a_list_as_spreadsheets_save_it() {
    for list in [
        b"from,to\n\"Aldor,B\",Wren\nWren,\"Aldor, Bo\"\nNobody,x\n".to_vec(),
        b"\xef\xbb\xbfsep=;\r\nTo;From;Note\r\nWren;Aldor,B;\r\nAldor, Bo;Wren;\"two\nlines\"\r\nx;Nobody;\r\n;;\r\n"
            .to_vec(),
        utf16("from\tto\r\nAldor,B \tWren\r\nWren\tAldor, Bo\r\nNobody\tx"),
    ] {
        let folder = players();
        folder.write("names.csv", list);
        folder.run("edit a.plp --rename names.csv").ends(0, "spelt exactly:\n  Nobody\n");
        let names = folder.ok("cat a.plp --fields white,black --format jsonl").json();
        assert_eq!(
            names,
            [json!({"white": "Wren", "black": "Hübner"}), json!({"white": "Aldor, Bo", "black": "Wren"})]
        );
    }
    let folder = players();
    let before = folder.read("a.plp");
    for (list, words) in [
        ("from,to\nWren,A\nWren ,B\n", "renamed twice"),
        ("from,to\nAldor,B,Aldor, Bo\n", "more cells than the heading"),
        ("from,to\nWren, \"Aldor, Bo\"\n", "more cells than the heading"),
        ("from,to\nWren,\"Aldor\nHübner,x\n", "line break"),
        ("from,to\nWren,\n", "lacks a name"),
        ("Wren,Aldor\n", "columns from and to"),
    ] {
        folder.write("names.csv", list);
        folder.run("edit a.plp --rename names.csv").ends(2, words);
    }
    assert!(folder.read("a.plp") == before);
}

#[test]
fn classifying_adds_only_the_tags_that_are_lacking() {
    let folder = players();
    folder.run("edit a.plp --classify").ends(0, "2 games changed");
    let first = game("Aldor,B", "Hübner", "[ECO \"B20\"]\n[Opening \"Sicilian Defense\"]\n", "1. e4 c5 1-0");
    let second = game("Wren", "Aldor,B", "[ECO \"Z99\"]\n[Opening \"Dutch Defense\"]\n", "1. d4 f5 *");
    assert_eq!(folder.ok("decompress a.plp -c").text(), first + &second);
    folder.run("edit a.plp --classify").ends(0, "0 games changed");
    assert!(folder.ok("tree a.plp --moves e4_c5_Qh5_a6").text().contains("\nB20 Sicilian Defense\n"));
    let latin = Folder::with(b"[White \"M\xfcller\"]\n\n1. d4 Nf6 2. c4 g6 3. Nc3 d5 *\n");
    latin.write("names.csv", "from,to\nMüller,X");
    latin.run("edit a.plp --classify --rename names.csv").ends(0, "--encoding");
    assert_eq!(latin.ok("cat a.plp --fields opening").text(), "opening\nGrunfeld Defense\n");
    let by_board = folder.ok("tree a.plp --json --position rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR").json();
    assert_eq!(by_board[0]["opening"], "Sicilian Defense");
}

#[test]
fn stats_are_aligned_for_people() {
    let folder = players();
    let expected = "\
white    games  white_wins  draws  black_wins  white_score  average_elo  first_date  last_date
Aldor,B      1           1      0           0        1.000            -  -           -
Wren         1           0      0           0            -            -  -           -
";
    assert_eq!(folder.ok("stats a.plp --by white").text(), expected);
    assert_eq!(folder.ok("stats a.plp --where White=nobody --format jsonl").json()[0]["games"], 0);
    let piped = folder.feed("stats --by player --format csv", folder.read("a.pgn"));
    assert_eq!(piped.text(), folder.ok("stats a.plp --by player --format csv").text());
}

#[test]
fn a_book_continues_a_transposition_once() {
    let lines = ["1. d4 Nf6 2. c4 e6 1-0", "1. d4 Nf6 2. c4 e6 0-1", "1. c4 Nf6 2. d4 g6 (2... e6) 1/2-1/2"];
    let folder = Folder::with(lines.map(|moves| game("A", "B", "", moves)).concat());
    let moves = |choice: &str| {
        let pgn = folder.ok(&format!("tree a.plp {choice}")).text().split("\n\n").nth(1).unwrap().replace('\n', " ");
        fancy_regex::Regex::new(r" \{(\d+) game[^}]*?(, transposes)?\}")
            .unwrap()
            .replace_all(&pgn, "[$1$2]")
            .into_owned()
    };
    assert_eq!(
        moves("--depth 9"),
        "1. d4[2] (1. c4[1] 1... Nf6[1] 2. d4[1, transposes]) 1... Nf6[2] 2. c4[2] 2... e6[2] (2... g6[1]) *"
    );
    assert_eq!(moves("--depth 1 --min-games 2 --variations --moves c4_Nf6_d4"), "1. c4 Nf6 2. d4 e6[3] *");
}

#[test]
fn a_search_finds_a_given_name_that_is_cut_to_two_letters() {
    let names = ["Nakamura,Hi", "Nakamura,Ha", "Nakamura, Hi"];
    let folder = Folder::with(names.map(|name| game(name, "Wren", "", "1. e4 *")).concat());
    assert_eq!(folder.ok("cat a.plp --where Player~Hikaru_Nakamura --fields game").text(), "game\n1\n");
}
