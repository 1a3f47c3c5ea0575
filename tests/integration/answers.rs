//! The cases of `tests/odd-answers` and `tests/odd-reports`, more of each kind, and tests of columns against tables.
#![cfg(feature = "cli")]

use plypack::{Condition, Doubt, Game};
use serde_json::Value;

use crate::common::{Folder, project, sample};
use crate::random::Random;

#[test]
fn every_case_gives_its_right_answer_from_text_and_from_archives() {
    for cases in ["tests/odd-answers", "tests/odd-reports"].map(project) {
        let lines = std::fs::read_to_string(cases.join("expected.jsonl")).unwrap();
        assert!(lines.lines().count() > 25);
        lines.lines().for_each(|line| check_case(&cases, &serde_json::from_str(line).unwrap()));
    }
}

fn check_case(cases: &std::path::Path, case: &Value) {
    let (name, folder) = (case["file"].as_str().unwrap(), Folder::new());
    folder.write(name, std::fs::read(cases.join(name)).unwrap());
    folder.ok(&format!("compress {name} --level fast -o fast.plp"));
    folder.ok(&format!("compress {name} -o default.plp"));
    for source in [name, "fast.plp", "default.plp"] {
        let words = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap().replace("{}", source));
        let ran = folder.run_words(words).ends(i32::from(case["fails"] == true), "");
        let text = String::from_utf8_lossy(&ran.out);
        let matches = |pattern| fancy_regex::Regex::new(pattern).unwrap().is_match(&*text).unwrap();
        let is_right = case["stdout"].as_str().is_none_or(|right| right == text)
            && case["stdout_matches"].as_str().is_none_or(matches);
        let is_null = |row: &str| row.ends_with(',');
        let is_warned = case["or_warned"] == true && ran.said.contains("null") && text.lines().skip(1).all(is_null);
        assert!(is_right || is_warned, "{name} from {source}: {text}{}", ran.said);
        assert!(case["warns"] != true || ran.said.contains("warning"), "{name} from {source}");
    }
}

#[test]
fn testing_a_column_chooses_the_rows_that_filtering_the_table_does() {
    const COLUMNS: &str = "game,event,site,round,white,black,eco,opening,termination,variant,date,result,white_elo,black_elo,\
        plies,time_base,time_increment,start_fen,fen,problem,pgn";
    let mut text = sample()[..30_000].to_vec();
    for folder in ["tests/odd-answers", "tests/odd-values"] {
        let mut paths: Vec<_> =
            std::fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let files = paths
            .iter()
            .filter(|path| path.extension().unwrap() == "pgn")
            .filter_map(|path| std::fs::read_to_string(path).ok());
        files.for_each(|file| text.extend([b"\n\n", file.as_bytes()].concat()));
    }
    text.extend(b"\n\n[Opening \"Open\"]\n[Termination \"Normal\"]\n[Variant \"Standard\"]\n[Date \"2020.??.??\"]\n[Round \"3.1\"]\n\n1. e4 *\n");
    let (folder, mut random) = (Folder::with(text), Random(22));
    folder.ok("compress a.pgn --level fast -o fast.plp");
    let rows = folder.run_words(["cat", "a.plp", "--format", "jsonl", "--fields", COLUMNS]).json();
    for column in COLUMNS.split(',') {
        let known: Vec<&Value> = rows.iter().map(|row| &row[column]).filter(|value| !value.is_null()).collect();
        for (source, sign) in ["a.plp", "a.pgn", "fast.plp"].into_iter().cycle().zip(["=", "!=", "<", ">=", "="]) {
            let wanted = known[random.below(known.len())];
            let typed = wanted.as_str().map_or(wanted.to_string(), str::to_owned);
            // Rounds are ordered part by part, and a test has no blanks at its ends.
            // A date that is known in part is null in a table, and yet has an order.
            if sign.contains(['<', '>']) && ["round", "pgn", "date"].contains(&column) {
                continue;
            }
            let ordering = |value: &Value| match (value.as_f64(), value.as_str()) {
                (Some(number), _) => number.partial_cmp(&wanted.as_f64()?),
                (_, text) => Some(text?.trim().to_lowercase().cmp(&typed.trim().to_lowercase())),
            };
            let holds = |row: &&Value| match (sign, ordering(&row[column])) {
                ("!=", ordering) => ordering.is_none_or(|ordering| ordering.is_ne()),
                ("=", Some(ordering)) => ordering.is_eq(),
                (_, ordering) => ordering.is_some_and(|ordering| ordering.is_lt() == (sign == "<")),
            };
            let test = format!("{column}{sign}{typed}");
            let chosen = folder
                .run_words(["cat", source, "--format", "jsonl", "--fields", "game", "--where", &test])
                .ends(0, "")
                .json();
            assert!(
                chosen.iter().map(|row| &row["game"]).eq(rows.iter().filter(holds).map(|row| &row["game"])),
                "{test} on {source}"
            );
        }
    }
}

fn game(tags: &[(&str, &str)], comments: &[&str]) -> Game {
    let tags: String =
        tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", value.replace('"', "\\\""))).collect();
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle().zip(comments);
    let moves: String = moves.map(|(san, comment)| format!("{san} {{{comment}}} ")).collect();
    Game::from_pgn(format!("[Round \"1\"]\n{tags}\n{moves}*").as_bytes()).unwrap()
}

#[test]
fn time_controls_in_every_spelling() {
    for (text, moves, base, increment) in [
        ("40/7200:20/3600:900+30", Some(40), 7200, 0),
        ("40/5400+30:1800+30", Some(40), 5400, 30),
        ("40/2:00:00", Some(40), 7200, 0),
        ("40/120:60", Some(40), 120, 0),
        ("0:03:00+0:00:02", None, 180, 2),
        ("1:30+1", None, 90, 1),
        ("1h30m+30s", None, 5400, 30),
        ("G/90, inc 30", None, 5400, 30),
        ("G/45;d5", None, 2700, 0),
        ("40/90, SD/30 +30", Some(40), 5400, 30),
        ("90 min/40 moves + 30 min + 30 sec/move", Some(40), 5400, 30),
        ("40/100'+30\":20/50'+30\":15'+30\"", Some(40), 6000, 30),
        ("*180", None, 180, 0),
        ("90+30", None, 90, 30),
    ] {
        let control = game(&[("TimeControl", text)], &[]).time_control().expect(text);
        assert_eq!(
            (control.moves, control.base.as_secs(), control.increment.as_secs()),
            (moves, base, increment),
            "{text}"
        );
    }
}

#[test]
fn the_time_spent_follows_each_source() {
    let lichess = ("Site", "https://lichess.org/AAAAaaaa");
    let cases: [(&[_], [u32; 6], _); 5] = [
        (&[lichess, ("TimeControl", "45+1")], [23, 45, 20, 44, 20, 44], [Some(3), Some(2), Some(0), Some(1)]),
        (
            &[("WhiteTimeControl", "300+2"), ("BlackTimeControl", "240+5")],
            [300, 240, 299, 240, 290, 241],
            [Some(3), Some(5), Some(11), Some(4)],
        ),
        (&[("TimeControl", "2/600:300+10")], [590, 580, 870, 560, 860, 850], [Some(20), Some(20), Some(20), Some(20)]),
        (&[("TimeControl", "G/5 d5")], [300, 300, 300, 290, 299, 290], [None, Some(15), Some(6), None]),
        (&[("TimeControl", "15+10")], [905, 900, 900, 880, 890, 885], [Some(15), Some(30), Some(20), Some(5)]),
    ];
    for (tags, clocks, expected) in cases {
        let comments = clocks.map(|clock| format!("[%clk 0:{:02}:{:02}]", clock / 60, clock % 60));
        let spent = game(tags, &comments.each_ref().map(String::as_str)).times_spent();
        assert_eq!(
            spent[2..].iter().map(|time| time.map(|time| time.as_secs())).collect::<Vec<_>>(),
            expected,
            "{tags:?}"
        );
    }
}

#[test]
fn what_is_ambiguous_is_null_and_says_why() {
    let arena = [
        ("Site", "https://lichess.org/AAAAaaaa"),
        ("Event", "Rated Bullet tournament https://lichess.org/tournament/a"),
        ("TimeControl", "60+2"),
    ];
    let torn = ["+5.00/9", "+5.00/9", "+5.00/9", "+5.00/9", "+5.00/9", "+5.00/9", "-5.00/9"];
    for (game, doubt) in [
        (game(&[("TimeControl", "fast-ish")], &[]), Doubt::TimeControl),
        (game(&[("TimeControl", "90+30"), ("BroadcastName", "Open")], &[]), Doubt::TimeUnit),
        (game(&[("WhiteTimeControl", "300"), ("BlackTimeControl", "240")], &[]), Doubt::TimeOdds),
        (game(&arena, &["[%clk 0:01:00]", "[%clk 0:01:00]", "[%clk 0:00:58]", "[%clk 0:01:01]"]), Doubt::Berserk),
        (game(&[("TimeControl", "2/600:300")], &["[%clk 0:09:00]", "", "[%clk 0:08:00]"]), Doubt::Period),
        (game(&[], &["[%eval 1]", "[%eval 2]"]), Doubt::ScoreUnit),
        (game(&[], &torn), Doubt::ScoreSide),
        (game(&[("Date", "01/02/2024")], &[]), Doubt::DateOrder),
        (
            Game::from_pgn(b"[Result \"1-0\"]\n[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - - 0 1\"]\n\n1. Qf7 1-0").unwrap(),
            Doubt::Result,
        ),
    ] {
        assert_eq!(game.doubts(), [doubt]);
    }
    let folder = Folder::with("[TimeControl \"soon\"]\n\n1. e4 *\n\n".repeat(3));
    let ran = folder.ok("cat a.plp --format csv");
    assert!(
        ran.said.contains("not understood, so its values are null (3 games, first game 1)")
            && ran.said.lines().count() == 1,
        "{}",
        ran.said
    );
}

#[test]
fn a_test_that_can_match_nothing_says_so() {
    for test in
        ["ECO=B2O", "ECO=B99-B20", "WhiteElo=2000-2200", "Date>=2013-13-01", "Result=white", "plies>many", "white=?"]
    {
        assert!(test.parse::<Condition>().is_err() && test.parse::<plypack::Filter>().is_err(), "{test}");
    }
    let folder = Folder::with("[White\n \"Hübner, Robert\"]\n[ECO \"B22\"]\n\n1. e4 *\n");
    for test in ["Player~Hubner,R", "Player~robert_hubner", "ECO=B2*", "eco=b20-29"] {
        assert_eq!(folder.ok(&format!("cat a.plp --count --where {test}")).text(), "1\n", "{test}");
    }
    folder.run("cat a.plp --count --where White=Hüb*").ends(0, "no wildcards");
}

#[test]
fn every_field_of_a_fen_counts() {
    let folder =
        Folder::with("[Variant \"Crazyhouse\"]\n\n1. e4 d5 2. exd5 *\n\n[Event \"b\"]\n\n1. e4 d5 2. exd5 Qxd5 *\n");
    let board = "rnbqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR";
    for (flag, rest, count) in [
        ("position", "", 2),
        ("position", "[P]", 1),
        ("position", "[]", 1),
        ("position", "[Q]", 0),
        ("position", "%20w", 0),
        ("position", "_b_KQkq_-_2+3_0_2", 0),
        ("pattern", "_b_Kk", 2),
        ("pattern", "_w", 0),
    ] {
        assert_eq!(folder.ok(&format!("cat a.plp --count --{flag} {board}{rest}")).json(), [count], "{flag} {rest}");
    }
    assert!(folder.ok(&format!("tree a.plp --position {board}")).text().starts_with(&format!("{board} b")));
}

/// An archive gives clocks and scores from its numbers, and PGN gives them from its text.
#[test]
fn numbers_from_an_archive_are_those_of_its_text() {
    const TEMPLATES: [&str; 14] = [
        "[%clk T]",
        " [%eval S] [%clk T] ",
        "[%eval W,W]",
        "[%eval W]",
        "[%emt T][%clk T,W]",
        "S/W Fs",
        "S/W Wms",
        "S/W book",
        "S W/W W W",
        "wv=S, tl=W, mt=T, pv=e4",
        "ev=S, tl=Fs",
        "T",
        "S",
        "[%eval 0.W] [%clk 1T]",
    ];
    let (mut random, mut text) = (Random(23), String::new());
    for _ in 0..150 {
        let usual = [0; 2].map(|_| TEMPLATES[random.below(TEMPLATES.len())]);
        text += ["[Event \"a\"]\n\n", "[ScaleFactor \"1\"]\n[TimeControl \"90+30\"]\n\n"][random.below(2)];
        for san in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(3) {
            let template = usual[random.below(2)];
            let mut field = |letter| {
                let size = [1, 10, 1000, 1 << 40][random.below(4)];
                let [whole, a, b] = [size, 60, 60].map(|bound| random.below(bound));
                let sign = ["", "+", "-"][random.below(3)];
                match (letter, random.below(4)) {
                    ('T', 0) => format!("{a}:{b:02}"),
                    ('T', 1) => format!("{}:{a:02}:{b:02}.{}", whole % 200, a % 10),
                    ('T', _) => format!("{}:{a:02}:{b:02}", whole % 3),
                    ('S', 0) => [format!("#{sign}{a}"), format!("{sign}M{a}")][b % 2].clone(),
                    ('S', 1) => format!("{sign}{whole}.{}", a % 2),
                    ('S', _) => format!("{sign}{whole}.{:02}", a * (b % 2)),
                    ('F', _) => format!("{whole}.{a:03}"),
                    ('W', _) => whole.to_string(),
                    _ => letter.to_string(),
                }
            };
            text += &format!("{san} {{{}}} ", template.chars().map(&mut field).collect::<String>());
        }
        text += "*\n\n";
    }
    let folder = Folder::with(text);
    folder.ok("compress a.pgn --level fast -o fast.plp");
    let [text, default, fast] = ["a.pgn", "a.plp", "fast.plp"]
        .map(|source| folder.ok(&format!("cat {source} --per ply --fields clock,spent,centipawns,mate")));
    assert!(text.text().lines().filter(|&line| line != ",,,").count() > 1200);
    assert!(text.out == default.out && text.out == fast.out && text.said == default.said && text.said == fast.said);
}

/// An archive decodes only the tags that a column says it is read from, and text has them all.
#[test]
fn each_column_alone_is_the_same_from_an_archive_as_from_text() {
    let cases = std::fs::read_dir(project("tests/odd-answers")).unwrap().map(|entry| entry.unwrap().path());
    let cases = cases.filter(|path| path.extension().unwrap() == "pgn" && !path.ends_with("utf-16.pgn"));
    let folder = Folder::with(cases.map(|path| std::fs::read(path).unwrap()).collect::<Vec<_>>().join(&b"\n\n"[..]));
    folder.ok("compress a.pgn --level fast -o fast.plp");
    let manual = std::fs::read_to_string(project("docs/tables.md")).unwrap();
    let (of_games, of_plies) = manual.split_at(manual.find("| `ply` |").unwrap());
    for (per, part) in [("game", of_games), ("ply", of_plies)] {
        let cells = part.lines().filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
        let names: Vec<_> = cells.flat_map(|cell| cell.split("`, `")).filter(|&name| name != "source").collect();
        assert!(names.len() > 25);
        for name in names {
            let ask = |source| folder.ok(&format!("cat {source} --per {per} --fields {name} --format jsonl"));
            assert!(ask("fast.plp").text() == ask("a.pgn").text(), "{name}");
        }
    }
}
