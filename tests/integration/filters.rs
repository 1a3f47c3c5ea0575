//! Random filters choose the same games from PGN, from either format and through an index as a plain replay does.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use plypack::shakmaty::fen::Epd;
use plypack::shakmaty::san::San;
use plypack::shakmaty::variant::VariantPosition;
use plypack::shakmaty::{Board, Color, EnPassantMode, Position, Role};
use plypack::{Database, Filter, Found, Game, Level, Options, PgnGames, Query};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

struct Replayed {
    game: Game,
    positions: Vec<VariantPosition>,
}

fn epd(position: &VariantPosition) -> String {
    Epd::from_position(position, EnPassantMode::Legal).to_string()
}

/// A filter's text, and for each game whether it must hold.
fn filter(random: &mut Random, games: &[Replayed], depth: usize) -> (String, Vec<bool>) {
    let kind = random.below(if depth == 0 { 6 } else { 10 });
    let ordinary: Vec<_> = games.iter().filter(|game| game.positions.first() == Some(&Default::default())).collect();
    let model = &ordinary[random.below(ordinary.len())];
    let reach = model.positions.len().min([6, 500][random.below(2)]);
    let position = &model.positions[random.below(reach)];
    let any =
        |test: &dyn Fn(&VariantPosition) -> bool| games.iter().map(|game| game.positions.iter().any(test)).collect();
    match kind {
        0 => (
            format!("plies>={}", model.game.moves().len()),
            games.iter().map(|game| game.game.moves().len() >= model.game.moves().len()).collect(),
        ),
        1 => (
            "WhiteElo>=1800".to_owned(),
            games.iter().map(|game| game.game.rating(Color::White) >= Some(1800)).collect(),
        ),
        2 => {
            let sans = |game: &Replayed| game.game.san().map(|san| san.san).take(3).collect::<Vec<San>>();
            // Pawns alone, whose SAN is the same from any start.
            let is_push = |san: &San| matches!(san, San::Normal { role: Role::Pawn, capture: false, .. });
            let wanted: Vec<_> = sans(model).into_iter().take(1 + random.below(3)).take_while(is_push).collect();
            let wanted = if wanted.is_empty() { vec!["e4".parse().unwrap()] } else { wanted };
            let text: Vec<_> = wanted.iter().map(San::to_string).collect();
            (
                format!("moves('{}')", text.join(" ")),
                games.iter().map(|game| !game.positions.is_empty() && sans(game).starts_with(&wanted)).collect(),
            )
        }
        3 => {
            let wanted = epd(position);
            let rest = |position| epd(position).split(' ').nth(3).map(str::to_owned);
            let state = |position: &VariantPosition| (position.turn(), position.castles().castling_rights());
            let (board, passed) = (position.board(), rest(position));
            (
                format!("position('{wanted}')"),
                any(&|other| {
                    other.board() == board
                        && state(other) == state(position)
                        && other.legal_ep_square().map_or("-".to_owned(), |square| square.to_string())
                            == *passed.as_ref().unwrap()
                }),
            )
        }
        4 => {
            let side = |board: &Board, color| {
                [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight]
                    .map(|role| role.upper_char().to_string().repeat(board.by_piece(role.of(color)).count()))
                    .concat()
            };
            let text = |board: &Board| format!("{}P*v{}P*", side(board, Color::White), side(board, Color::Black));
            let wanted = text(position.board());
            let pieces = |board: &Board| (board.occupied() & !board.pawns()).count();
            (
                format!("material({wanted})"),
                any(&|other| pieces(other.board()) == pieces(position.board()) && text(other.board()) == wanted),
            )
        }
        5 => {
            let some: Board =
                position.board().iter().filter(|(_, piece)| piece.role == Role::King || random.below(6) == 0).collect();
            (
                format!("pattern('{some}')"),
                any(&|other| some.iter().all(|(square, piece)| other.board().piece_at(square) == Some(piece))),
            )
        }
        6 => {
            let (text, holds) = filter(random, games, depth - 1);
            (format!("not ({text})"), holds.into_iter().map(|holds| !holds).collect())
        }
        _ => {
            let [(one, first), (other, second)] = [(); 2].map(|()| filter(random, games, depth - 1));
            let both = first
                .into_iter()
                .zip(second)
                .map(|(first, second)| if kind == 7 { first && second } else { first || second });
            (format!("({one}) {} ({other})", if kind == 7 { "and" } else { "or" }), both.collect())
        }
    }
}

#[test]
fn every_source_agrees_with_a_replay() {
    let (folder, frozen) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen"));
    let path = |name: &str| folder.path().join(name);
    let old = ["1/variants-fast.plp", "1/starts-default.plp", "1/problems-fast.plp", "1-default.plp"]
        .map(|name| fs::read(frozen.join(name)).unwrap());

    // A text that is joined may part its games otherwise, so each piece is a source of its own.
    let mut pgn = Database::default();
    let mut games = Vec::new();
    for (number, archive) in old.iter().enumerate() {
        let (mut text, name) = (Vec::new(), path(&format!("{number}.pgn")));
        plypack::decompress(archive.as_slice(), &mut text, 1).unwrap();
        games.extend(
            PgnGames::new(text.as_slice())
                .unwrap()
                .map(Result::unwrap)
                .map(|game| Replayed { positions: game.positions().collect(), game }),
        );
        fs::write(&name, text).unwrap();
        pgn = pgn.path(name);
    }
    fs::write(path("1.plp"), old.concat()).unwrap();
    for (name, level) in [("2.plp", Level::Default), ("best.plp", Level::Best), ("indexed.plp", Level::Fast)] {
        let inputs =
            (0..old.len()).map(|number| Ok(plypack::Input::new(fs::File::open(path(&format!("{number}.pgn")))?)));
        plypack::append(path(name), inputs, &Options::default().level(level)).unwrap();
    }
    plypack::build_index(path("indexed.plp"), 0, &Default::default(), |_, _| ()).unwrap();
    // The writer of format 1 read some of these games otherwise, and its archive keeps its reading.
    let as_stored = plypack::Archive::open(path("1.plp")).unwrap();
    let as_stored: Vec<_> = as_stored
        .games(&Query::default())
        .map(|found| found.unwrap().game)
        .map(|game| Replayed { positions: game.positions().collect(), game })
        .collect();

    let of = |name: &str| Database::default().path(path(name));
    for (games, sources) in
        [(games, vec![pgn, of("2.plp"), of("indexed.plp"), of("best.plp")]), (as_stored, vec![of("1.plp")])]
    {
        let random = &mut Random(15);
        for round in 0..72 {
            let (text, holds) = filter(random, &games, round % 3);
            let expected: Vec<u64> = (1..).zip(&holds).filter(|(_, holds)| **holds).map(|(number, _)| number).collect();
            let query = Query::default().filter(text.parse::<Filter>().expect(&text)).threads(1 + round % 2);

            let ordinary = |game: &&Replayed| matches!(game.positions.first(), Some(VariantPosition::Chess(_)));
            let root = &games.iter().rfind(ordinary).unwrap().positions[round % 3];
            let mut branches = BTreeMap::new();
            for game in expected.iter().map(|&number| &games[number as usize - 1]).filter(ordinary) {
                let ply =
                    game.positions.iter().position(|other| other.board() == root.board() && epd(other) == epd(root));
                if let Some(played) = ply.and_then(|ply| game.game.moves().nth(ply)) {
                    *branches
                        .entry(
                            played.map_or("0000".to_owned(), |played| {
                                played.to_uci(game.game.castling_mode()).to_string()
                            }),
                        )
                        .or_insert(0) += 1;
                }
            }
            // The last source is slow.
            for (source, database) in sources.iter().enumerate().take(if round < 12 { 4 } else { 3 }) {
                let mut found = Vec::new();
                database
                    .fold(
                        &query,
                        |numbers: &mut Vec<u64>, found: &Found| numbers.push(found.number.get()),
                        |numbers| {
                            found.extend(numbers);
                            Ok(())
                        },
                    )
                    .unwrap();
                assert_eq!(
                    (&found, database.count(&query).unwrap()),
                    (&expected, expected.len() as u64),
                    "source {source}: {text}"
                );
                let tree = database.tree(&query, &root.into()).unwrap();
                assert_eq!(
                    tree.moves.iter().map(|branch| (branch.uci.to_string(), branch.games)).collect::<BTreeMap<_, _>>(),
                    branches,
                    "source {source}: {text}"
                );
            }
        }
    }
}
