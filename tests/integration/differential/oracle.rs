//! Asks the same questions of PGN, of its archive at each level, and of each of those with an index. The differential
//! test and the fuzzer `differential` both use it.

use std::path::{Path, PathBuf};

use plypack::shakmaty::{EnPassantMode, Position, fen::Fen};
use plypack::{
    Database, Error, Export, Filter, Format, Found, GameNumber, Level, Options, Per, PlyFilter, PositionPattern, Query,
    Stats, Strip,
};

use crate::random::Random;

/// How much is asked.
pub struct Effort {
    pub levels: &'static [Level],
    /// Whether each column is asked for alone.
    pub each_column: bool,
    pub random_questions: usize,
}

#[derive(Debug)]
enum Question {
    Table(Per, Vec<&'static str>, Option<&'static str>),
    Text(Format, &'static [Strip]),
    Sorted(&'static str),
    Count,
    Tree(String),
    Game(GameNumber),
    Stats(&'static str),
    /// Its position, and the least games of a move.
    Book(String, u64),
    UniquePositions,
}

/// The games that a question is about.
#[derive(Debug, Default)]
struct Selection {
    filter: Option<String>,
    games: Option<String>,
    is_unique: bool,
    variations: bool,
    limit: Option<u64>,
    among: Option<(&'static str, [&'static str; 3])>,
}

const TAGS: [&str; 8] = ["White", "FEN", "Termination", "CurrentPosition", "Opening", "Annotator", "Result", "Board"];

const LISTS: [(&str, [&str; 3]); 3] =
    [("Player", ["rnb", "aldor, bo", "?"]), ("game", ["1", "3", "64"]), ("ECO", ["B1*", "C00", "a00"])];

const GROUPS: [&str; 5] = ["player", "player,opponent", "year,book_eco", "Termination,plies", "player,color,month"];

const TESTS: [&str; 32] = [
    "any(san=O-O)",
    "any(san=e4 then captured>0 next check=true)",
    "any(clock<1800 or nags=1 next comment~morphy)",
    "either(any(san=Nf3 next piece=p) and result=1-0)",
    "either(any(centipawn_loss>0 and turn=true))",
    "either(material('KQ*R*B*N*P*vKR*B*N*P*') and white_elo>1500)",
    "book_eco=A00-A09",
    "year>=2023",
    "WhiteElo>=2000",
    "black_elo<2000",
    "Player~aldor",
    "White=rnb",
    "Date<2024",
    "date>=2023-07",
    "Result=1-0",
    "result!=*",
    "plies<9",
    "ECO=B1*",
    "Round>=2",
    "TimeControl>=180",
    "time_increment=30",
    "has_clocks=true",
    "has_evals=true",
    "problem~move",
    "pgn~morphy",
    "Termination~won",
    "CurrentPosition~' w '",
    "FEN~' b '",
    "fen~' w '",
    "variant=Chess960",
    "game>3",
    "material('KQ*R*B*N*P*vKR*B*N*P*')",
];

const PLY_TESTS: [&str; 6] = ["ply<4", "clock<1800", "comment~morphy", "nags=1", "captured>0", "centipawns_before>0"];

/// Fails unless `text` comes back from each level, and every source gives the same answers. Gives each game's plies.
pub fn check(text: &[u8], random: &mut Random, effort: &Effort) -> Vec<usize> {
    let folder = tempfile::tempdir().unwrap();
    let plain = folder.path().join("games.pgn");
    std::fs::write(&plain, text).unwrap();
    let archives: Vec<PathBuf> = effort.levels.iter().flat_map(|&level| archives(text, level, folder.path())).collect();

    let mut games = Vec::new();
    let keep = |found: Vec<Found>| {
        games.extend(found);
        Ok(())
    };
    let all = Query::default().mainline_only().threads(1);
    match Database::default().path(&plain).fold(&all, |page: &mut Vec<Found>, found| page.push(found.clone()), keep) {
        // Text without any chess is refused as a source.
        Err(error) if matches!(error.cause(), Error::NotAnArchive) => return Vec::new(),
        read => read.unwrap(),
    }

    for (question, selection) in questions(&games, random, effort) {
        let expected = answer(&plain, &question, &selection);
        for archive in &archives {
            let found = answer(archive, &question, &selection);
            let difference = expected.lines().zip(found.lines()).find(|(expected, found)| expected != found);
            let lines = [&expected, &found].map(|answer| answer.lines().count());
            let name = archive.file_name().unwrap();
            assert!(found == expected, "{name:?}: {question:?} of {selection:?}: {lines:?} lines, {difference:#?}");
        }
    }
    games.iter().map(|found| found.game.moves().len()).collect()
}

/// Writes an archive that restores, and a copy of it with an index.
fn archives(text: &[u8], level: Level, folder: &Path) -> [PathBuf; 2] {
    let mut archive = Vec::new();
    // With the check, a game that does not restore would be stored as text, and come back all the same.
    plypack::compress(text, &mut archive, &Options::default().level(level).raw(true).check(false).threads(1)).unwrap();
    let mut restored = Vec::new();
    let read = plypack::decompress(archive.as_slice(), &mut restored, 1);
    assert!(read.is_ok() && restored == text, "{level:?} does not restore: {read:?}");

    let paths = ["", "-indexed"].map(|ending| folder.join(format!("{}{ending}.plp", level.name())));
    paths.iter().for_each(|path| std::fs::write(path, &archive).unwrap());
    plypack::build_index(&paths[1], 1, &Default::default(), |_, _| ()).unwrap();
    paths
}

fn columns(per: Per) -> Vec<&'static str> {
    // A source's name differs by design.
    per.columns().into_iter().filter(|&name| name != "source").chain(TAGS).collect()
}

/// A position of some game.
fn some_position(games: &[Found], random: &mut Random) -> Option<String> {
    let game = &games.get(random.below(games.len().max(1)))?.game;
    let ply = random.pick(&[0, 1, 2, 5, 20, usize::MAX]).min(game.moves().len());
    let position = game.position(ply)?;
    let fen = Fen::from_position(&position, EnPassantMode::Legal).to_string();
    Some(if random.below(4) == 0 { position.board().to_string() } else { fen })
}

/// The first moves of some game from the usual start.
fn some_opening(games: &[Found], random: &mut Random) -> Option<String> {
    let game = &games.get(random.below(games.len().max(1)))?.game;
    let moves: Vec<String> = game.san().take(1 + random.below(4)).map(|san| san.to_string()).collect();
    Some(moves.join(" "))
}

fn filter(games: &[Found], random: &mut Random, depth: usize) -> String {
    let test = match random.below(if depth < 2 { 9 } else { 6 }) {
        0 => some_position(games, random).map(|fen| format!("position('{fen}')")),
        1 => {
            some_position(games, random).map(|fen| format!("pattern('8/8/8/8/{}')", fen.splitn(5, '/').last().unwrap()))
        }
        2 => some_opening(games, random).map(|moves| format!("moves('{moves}')")),
        6 => Some(format!("not {}", filter(games, random, depth + 1))),
        joint @ 7.. => {
            let [one, other] = [0; 2].map(|_| filter(games, random, depth + 1));
            Some(format!("({one} {} {other})", ["and", "or"][joint - 7]))
        }
        _ => None,
    };
    test.filter(|test| test.parse::<Filter>().is_ok()).unwrap_or_else(|| random.pick(&TESTS).to_owned())
}

fn questions(games: &[Found], random: &mut Random, effort: &Effort) -> Vec<(Question, Selection)> {
    let mut questions = vec![Question::Count, Question::Text(Format::Uci, &[])];
    if effort.each_column {
        questions.extend(columns(Per::Game).into_iter().map(|name| Question::Table(Per::Game, vec![name], None)));
        let of_plies = Per::Ply.columns().into_iter().take_while(|&name| name != "game");
        questions.extend(of_plies.map(|name| Question::Table(Per::Ply, vec![name], None)));
    }
    let mut questions: Vec<_> = questions.into_iter().map(|question| (question, Selection::default())).collect();

    for _ in 0..if games.is_empty() { 0 } else { effort.random_questions } {
        let number = games[random.below(games.len())].number;
        let question = match random.below(14) {
            0..4 => {
                let per = random.pick(&[Per::Game, Per::Ply]);
                let mut names: Vec<_> = (0..=random.below(5)).map(|_| random.pick(&columns(per))).collect();
                names.sort_unstable();
                names.dedup();
                let ply_test = random.pick(&PLY_TESTS);
                Question::Table(per, names, (per == Per::Ply && random.below(2) == 0).then_some(ply_test))
            }
            4 => {
                let strip = random.pick(&[&[][..], &[], &[Strip::Nags], &[Strip::Comments, Strip::Variations]]);
                Question::Text(random.pick(&[Format::Pgn, Format::Jsonl, Format::Uci]), strip)
            }
            5 => Question::Sorted(random.pick(&["date,round", "-white_elo", "plies,White", "fen"])),
            6 => Question::Count,
            7 | 8 => some_position(games, random).map_or(Question::Count, Question::Tree),
            9 | 10 => Question::Stats(random.pick(&GROUPS)),
            11 => some_position(games, random)
                .map_or(Question::Count, |fen| Question::Book(fen, 1 + random.below(2) as u64)),
            12 => Question::UniquePositions,
            _ => Question::Game(number),
        };
        let selection = Selection {
            filter: (random.below(3) > 0).then(|| filter(games, random, 0)),
            games: (random.below(4) == 0).then(|| format!("{number}-{}", number.get() + random.below(70) as u64)),
            is_unique: random.below(6) == 0,
            variations: random.below(5) == 0,
            limit: (random.below(6) == 0).then(|| random.pick(&[0, 1, 3, 70])),
            among: (random.below(8) == 0).then(|| random.pick(&LISTS)),
        };
        questions.push((question, selection));
    }
    questions
}

fn answer(source: &Path, question: &Question, selection: &Selection) -> String {
    let database = Database::default().path(source);
    let query = Query::default().threads(1).unique(selection.is_unique).variations(selection.variations);
    let query = selection.limit.into_iter().fold(query, Query::limit);
    let query =
        selection.among.into_iter().fold(query, |query, (name, list)| query.filter(Filter::among(name, list).unwrap()));
    let query = selection.filter.iter().fold(query, |query, text| query.filter(text.parse::<Filter>().unwrap()));
    let query = selection.games.iter().fold(query, |query, text| query.games(text.parse().unwrap()));
    let written = |export: Export| {
        let mut text = Vec::new();
        export.write(&database, &query, &mut text)?;
        Ok(text.iter().map(|&byte| char::from(byte)).collect())
    };
    let answer = match question {
        Question::Table(per, names, ply_test) => {
            let export = Export::new(Format::Jsonl).per(*per).fields(names.iter().copied());
            written(ply_test.iter().fold(export, |export, test| export.ply_filter(test.parse::<PlyFilter>().unwrap())))
        }
        Question::Text(format, strip) => written(Export::new(*format).strip(strip)),
        Question::Sorted(order) => written(Export::new(Format::Csv).fields(["game"]).sort(order.parse().unwrap())),
        Question::Count => database.count(&query).map(|count| count.to_string()),
        Question::Tree(fen) => match fen.parse::<PositionPattern>() {
            Ok(position) => database.tree(&query, &position).map(|tree| format!("{tree:#?}")),
            Err(_) => Ok(String::new()),
        },
        Question::Stats(by) => {
            let mut text = Vec::new();
            let written = Stats::by(by.split(',')).unwrap().write(&database, &query, Format::Jsonl, &mut text);
            written.map(|()| String::from_utf8(text).unwrap())
        }
        Question::Book(fen, min_games) => match fen.parse::<PositionPattern>() {
            Ok(position) => database
                .book(&query, &position, 6, *min_games)
                .map(|book| format!("{}\n{:?}", String::from_utf8(book.to_pgn()).unwrap(), book.to_polyglot())),
            Err(_) => Ok(String::new()),
        },
        Question::UniquePositions => written(Export::new(Format::Csv).fields(["game", "ply"]).unique_positions(true)),
        Question::Game(number) => database.game(*number).map(|Found { game, text, .. }| {
            let parts: Vec<String> = game.walk().map(|part| format!("{part:?}")).collect();
            let values =
                (game.tags().collect::<Vec<_>>(), game.outcome(), game.readings(), game.doubts(), game.problem());
            format!("{}\n{values:?}\n{}", parts.join("\n"), text.unwrap().escape_ascii())
        }),
    };
    let is_about_a_fault = |warning: &String| warning.contains("report") || warning.contains("index");
    let faults: Vec<_> = database.take_warnings().iter().map(ToString::to_string).collect();
    let faults: Vec<_> =
        faults.iter().map(|warning| warning.replace("-indexed", "")).filter(is_about_a_fault).collect();
    assert!(faults.is_empty(), "{faults:?}");
    answer.unwrap_or_else(|error| panic!("{question:?} of {selection:?}: {error}"))
}
