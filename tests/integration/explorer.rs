//! An index answers for positions as a scan does, whatever becomes of the archive or of the index.
#![cfg(feature = "cli")]

use std::io::Cursor;
use std::path::Path;

use plypack::shakmaty::fen::Fen;
use plypack::shakmaty::san::SanPlus;
use plypack::shakmaty::variant::{Variant, VariantPosition};
use plypack::shakmaty::{CastlingMode, EnPassantMode, Position};
use plypack::{Archive, Cancel, Database, Filter, Found, PositionPattern, Query};
use serde_json::json;

use crate::common::{Folder, project};
use crate::random::Random;

/// Moves that lead to transpositions, to repetitions with other rights, and to captures en passant.
const FAVOURITES: &str = "e4 e5 d5 f5 Nf3 Nf6 Ng1 Ng8 Rg1 Rh1 Rg8 Rh8 Ke2 Ke1 Kd1 Kd2 Kd8 Ke8 Ke7 exd6 exf6 O-O O-O-O";

const STARTS: [(&str, &str); 5] = [
    ("", ""),
    ("", "r3k2r/3p1p2/8/4P3/8/8/8/R3K2R b KQkq - 0 9"),
    ("Chess960", "r3k2r/3p1p2/8/4P3/8/8/8/R3K2R b KQkq - 0 9"),
    ("", "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"),
    ("Atomic", ""),
];

/// Games as PGN. Adds some of their positions to `fens`.
fn games(count: usize, random: &mut Random, fens: &mut Vec<String>) -> String {
    let game = |round| {
        let (rules, fen) = STARTS[random.below(2 * STARTS.len()).saturating_sub(STARTS.len())];
        let variant = if rules == "Atomic" { Variant::Atomic } else { Variant::Chess };
        let setup = fen.parse::<Fen>().unwrap_or_default().into_setup();
        let mut position = VariantPosition::from_setup(variant, setup, CastlingMode::Standard).unwrap();
        let result = random.pick(&["1-0", "0-1", "1/2-1/2", "*"]);
        let ratings = [0; 2].map(|_| random.pick(&["", "1500", "2000", "2412"]));
        let tags = [("Variant", rules), ("FEN", fen), ("WhiteElo", ratings[0]), ("BlackElo", ratings[1])];
        let tags = tags.iter().filter(|(_, value)| !value.is_empty());
        let tags: String = tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
        let mut text = format!("[Round \"{round}\"]\n{tags}[Result \"{result}\"]\n\n");
        for _ in 0..random.below(24) {
            let all = position.legal_moves();
            let san = |&played: &_| SanPlus::from_move(position.clone(), played);
            let mut moves = all.clone();
            moves.retain(|played| FAVOURITES.split(' ').any(|word| word == san(played).san.to_string()));
            let moves = if moves.is_empty() || random.below(12) == 0 { all } else { moves };
            let Some(played) = moves.get(random.below(moves.len().max(1))) else { break };
            text += &position.turn().fold_wb(format!("{}. ", position.fullmoves()), String::new());
            text += &format!("{} ", san(played));
            position.play_unchecked(*played);
            if random.below(count / 5) == 0 {
                fens.push(Fen::from_position(&position, EnPassantMode::Legal).to_string());
            }
        }
        text + random.pick(&[&[""; 40][..], &["-- ", "Kz9 "]].concat()) + result + "\n\n"
    };
    (0..count).map(game).collect()
}

/// A tree, the games and the warnings for a position.
fn answers(database: &Database, fen: &str, query: &Query) -> (String, Vec<u64>, Vec<String>) {
    let position: PositionPattern = fen.parse().unwrap();
    let tree = database.tree(query, &position).unwrap().to_json(&position);
    let mut numbers = Vec::new();
    let add = |page: &mut Vec<u64>, found: &Found| page.push(found.number.get());
    let take = |page| {
        numbers.extend(page);
        Ok(())
    };
    database.fold(&query.clone().position(position).mainline_only(), add, take).unwrap();
    (tree, numbers, database.take_warnings().iter().map(ToString::to_string).collect())
}

fn compare(path: &Path, fens: &[String], random: &mut Random, after: &str) {
    let indexed = Database::default().path(path);
    let bare = Archive::from_reader(Cursor::new(std::fs::read(path).unwrap())).unwrap();
    let bare = Database::default().archive(bare, path);
    for fen in fens {
        let fields: Vec<&str> = fen.split(' ').take(random.pick(&[1, 2, 3, 6, 6])).collect();
        let query = Query::default().threads(1);
        let query = match random.below(8) {
            0 => query.filter("WhiteElo>=2000".parse::<Filter>().unwrap()),
            1 => query.games("300-".parse().unwrap()),
            _ => query,
        };
        let [found, expected] = [&indexed, &bare].map(|database| answers(database, &fields.join(" "), &query));
        assert_eq!(found, expected, "{fields:?} after {after}");
    }
}

#[test]
fn answers_stay_exact_through_appends_and_edits() {
    let folder = Folder::new();
    let random = &mut Random(1);
    let mut fens: Vec<String> =
        vec![Fen::default().to_string(), STARTS[1].1.into(), "8/8/8/8/8/8/8/k6K w - - 0 1".into()];
    for (name, count) in [("a.pgn", 2500), ("b.pgn", 200), ("c.pgn", 300)] {
        folder.write(name, games(count, random, &mut fens));
    }
    folder.ok("compress a.pgn --level fast -o a.plp");
    for command in [
        "index a.plp",
        "append a.plp b.pgn --level default",
        "append a.plp c.pgn",
        "append a.plp b.pgn",
        "edit a.plp --games 7 --set Event=Renamed",
        "edit a.plp --games 2501-2600 --set WhiteElo=2900",
        "edit a.plp --games 1,2800 --delete",
        "edit a.plp --repack --level fast",
    ] {
        folder.ok(command);
        let some: Vec<String> = fens[..3].iter().chain(fens.iter().filter(|_| random.below(4) == 0)).cloned().collect();
        compare(&folder.path("a.plp"), &some, random, command);
    }
    let twice = |source| folder.ok(&format!("tree {source} {source} --moves e4 --json")).out;
    folder.ok("decompress a.plp -o all.pgn");
    assert_eq!(twice("a.plp"), twice("all.pgn"));
}

#[test]
fn the_best_games_go_by_both_ratings() {
    let game = |(white, black)| format!("[WhiteElo \"{white}\"]\n[BlackElo \"{black}\"]\n\n1. e4 *\n\n");
    let ratings = [(1500, 1500), (2800, 0), (2000, 2100), (0, 0), (2100, 2000), (2700, 2700), (1000, 1000)];
    let folder = Folder::with(ratings.map(game).concat());
    for _ in 0..2 {
        assert_eq!(folder.ok("tree a.plp --moves e4 --json").json()[0]["top"], json!([6, 3, 5, 1, 2]));
        folder.ok("index a.plp");
    }
}

#[test]
fn a_common_position_and_an_absent_one_read_no_block() {
    let folder = Folder::new();
    folder.write("a.pgn", games(300, &mut Random(2), &mut Vec::new()));
    folder.ok("compress a.pgn --level fast -o a.plp");
    let questions = ["tree a.plp --moves e4", "tree a.plp --moves h4_h5_a4_a5_b4_b5"];
    let expected = questions.map(|question| folder.ok(question).out);
    folder.ok("index a.plp");
    let mut archive = folder.read("a.plp");
    archive[100..200].fill(0);
    folder.write("a.plp", archive);
    assert_eq!(questions.map(|question| folder.ok(question).out), expected);
    assert_ne!(folder.run("tree a.plp --where Round>0").code, Some(0));
}

#[test]
fn damage_anywhere_in_an_index_changes_no_answer() {
    let folder = Folder::new();
    let random = &mut Random(3);
    let mut fens = vec![Fen::default().to_string()];
    folder.write("a.pgn", games(100, random, &mut fens));
    folder.ok("compress a.pgn --level fast -o a.plp");
    folder.ok("index a.plp");
    let all = || {
        let database = Database::default().path(folder.path("a.plp"));
        let answers = fens.iter().take(8).map(|fen| answers(&database, fen, &Query::default().threads(1)));
        let parts = answers.map(|(tree, games, warnings)| ((tree, games), warnings.concat().contains("passed over")));
        parts.unzip::<_, _, Vec<_>, Vec<bool>>()
    };
    let (expected, warned) = all();
    assert!(!warned.contains(&true));
    let index = folder.read("a.plp.index");
    for place in (0..index.len()).step_by(index.len() / 40) {
        let mut flipped = index.clone();
        flipped[place] ^= 1 << random.below(8);
        for bad in [&flipped, &index[..place]] {
            folder.write("a.plp.index", bad);
            let (found, warned) = all();
            assert!(found == expected && warned.contains(&true), "byte {place}");
        }
        folder.write("a.plp.index", flipped);
        plypack::build_index(folder.path("a.plp"), 1, &Cancel::default(), |_, _| ()).unwrap();
        assert!(folder.read("a.plp.index") == index);
    }
}

#[test]
fn an_interrupted_build_leaves_the_old_index() {
    let folder = Folder::with("1. e4 e5 *\n");
    folder.write("a.plp.index", "old");
    let cancel = Cancel::default();
    assert!(plypack::build_index(folder.path("a.plp"), 1, &cancel, |_, _| cancel.cancel()).is_err());
    assert_eq!(folder.read("a.plp.index"), b"old");
    assert!(!folder.names().iter().any(|name| name.ends_with(".part")));
}

#[test]
fn the_index_of_the_web_tests_is_up_to_date() {
    let folder = Folder::new();
    folder.write("a.plp", std::fs::read(project("web/tests/sample.plp")).unwrap());
    folder.ok("index a.plp");
    let is_same = folder.read("a.plp.index") == std::fs::read(project("web/tests/sample.plp.index")).unwrap();
    assert!(is_same, "run: plypack index web/tests/sample.plp");
}

#[test]
#[cfg(unix)]
fn an_append_through_a_link_keeps_the_index_up_to_date() {
    let folder = Folder::with("1. e4 e5 *\n");
    folder.shell("plypack index a.plp; ln -s a.plp b.plp; echo '1. d4 *' | plypack append b.plp -").ends(0, "");
    let ran = folder.ok("tree a.plp --json");
    assert!(ran.json()[0]["games"] == 2 && ran.said.is_empty(), "{}", ran.said);
}

/// Near the start, the fast level counts games in groups and reads their ratings and results from the columns.
#[test]
fn a_tree_near_the_start_reads_ratings_and_results_as_any_source_does() {
    const LINES: [&str; 3] = [
        "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be3 e5 7. Nb3 Be6 8. f3 Be7",
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O",
        "1. Nf3 Nf6 2. Ng1 Ng8 3. e4 c5 4. c3 d5 5. exd5 Qxd5 6. d4 Nf6 7. Nf3 e6 8. Be2 Nc6",
    ];
    let folder = Folder::new();
    let random = &mut Random(1);
    for white_elo in [["WhiteElo"; 2], ["WhiteElo", "whiteelo"]] {
        let game = |_| {
            let usual = [0; 2].map(|_| (1000 + random.below(2000)).to_string());
            let [white, black] = usual.each_ref().map(|usual| {
                random.pick(&[usual, usual, usual, "", "?", "0", "-5", "+1500", "1500?", "2,700", "12000", "01800"])
            });
            let name = random.pick(&white_elo);
            let tagged = random.pick(&["[Result \"1-0\"]\n", "[Result \"*\"]\n", "[Result \"1/2\"]\n", ""]);
            let words: Vec<_> = random.pick(&LINES).split(' ').take(random.pick(&[0, 2, 3, 5, 24, 24, 24])).collect();
            let marker = random.pick(&["0-1", "1/2-1/2", "*"]);
            format!("[{name} \"{white}\"]\n[BlackElo \"{black}\"]\n{tagged}\n{} {marker}\n\n", words.join(" "))
        };
        folder.write("a.pgn", (0..1500).map(game).collect::<String>());
        folder.ok("compress a.pgn --level fast -f -o a.plp");
        for choice in ["", "--moves e4", "--moves e4_c5", "--moves e4 --where WhiteElo>=2000", "--games 7-900"] {
            let tree = |source| folder.ok(&format!("tree {source} --json {choice}")).json();
            assert_eq!(tree("a.plp"), tree("a.pgn"), "{choice}");
        }
    }
}
