//! Every frozen archive answers partial reads as its own text does. A search decodes only some columns and pages, so
//! restoring an archive does not show that it can be searched.
#![cfg(feature = "cli")]

use std::fs;
use std::path::{Path, PathBuf};

use plypack::arrow_array::RecordBatch;
use plypack::shakmaty::{EnPassantMode, fen::Fen};
use plypack::{Archive, Database, Filter, Found, GameNumber, Per, Query, Table};

use crate::common::project;

/// The archives of one folder of `tests/frozen` whose names end so.
fn archives(folder: &str, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(project("tests/frozen").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.to_str().unwrap().ends_with(ending)).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// The text of an archive's games, and the numbers of those that its release read in full. Later ones understand more.
fn as_text(archive: &Path, folder: &Path) -> (Database, Vec<GameNumber>) {
    let (archive, mut text, mut sound) = (Archive::open(archive).unwrap(), Vec::new(), Vec::new());
    for found in archive.games(&Query::default().with_text()).map(Result::unwrap) {
        text.extend(found.text.unwrap());
        text.extend(b"\n\n");
        sound.extend(found.game.problem().is_none().then_some(found.number));
    }
    fs::write(folder.join("games.pgn"), text).unwrap();
    (Database::default().path(folder.join("games.pgn")), sound)
}

fn table(database: &Database, query: &Query, per: Per, fields: &[&str]) -> RecordBatch {
    let (table, mut batches) = (Table::with_fields(per, fields).unwrap(), Vec::new());
    let keep = |batch| {
        batches.push(batch);
        Ok(())
    };
    database.batches(query, &table, keep).unwrap();
    arrow_select::concat::concat_batches(&table.schema(), &batches).unwrap()
}

fn one_game(database: &Database, number: GameNumber) -> Found {
    let (query, mut games) = (Query::default().games(number.into()).with_text(), Vec::new());
    let keep = |found: Vec<Found>| {
        games.extend(found);
        Ok(())
    };
    database.fold(&query, |games: &mut Vec<Found>, found| games.push(found.clone()), keep).unwrap();
    games.pop().unwrap()
}

fn check(paths: Vec<PathBuf>) {
    let mut positions_found = 0;
    for path in paths {
        let (folder, name, stored) = (tempfile::tempdir().unwrap(), path.display(), Database::default().path(&path));
        let (text, sound) = as_text(&path, folder.path());
        let Some(&middle) = sound.get(sound.len() / 2) else { continue };
        let all = Query::default().games(sound.into_iter().collect());
        let same = |query: &Query, per, fields: &[&str]| {
            let answer = table(&stored, query, per, fields);
            assert!(answer == table(&text, query, per, fields), "{name}: {fields:?}");
            answer.num_rows()
        };
        same(&all, Per::Game, &["White"]);
        same(&all.clone().filter("WhiteElo>=2000".parse::<Filter>().unwrap()), Per::Game, &["game"]);
        same(&all, Per::Ply, &["game", "clock"]);

        let [game, expected] = [&stored, &text].map(|database| one_game(database, middle));
        let [text, expected_text] = [&game, &expected].map(|found| found.text.as_ref().unwrap().trim_ascii_end());
        assert!(text == expected_text && game.game.walk().eq(expected.game.walk()), "{name}");
        if let Some(position) = game.game.position(game.game.moves().len().min(9)) {
            let fen = Fen::from_position(&position, EnPassantMode::Legal).to_string();
            let board = fen.split([' ', '[']).next().unwrap().parse().unwrap();
            positions_found += same(&all.position(board), Per::Game, &["game"]);
        }
    }
    assert!(positions_found > 0);
}

#[test]
fn format_1() {
    check([archives("", ".plp"), archives("1", ".plp")].concat());
}

#[test]
fn format_2_at_the_fast_and_default_levels() {
    check([archives("2", "-fast.plp"), archives("2", "-default.plp")].concat());
}

#[test]
fn format_2_at_the_best_level() {
    check(archives("2", "-best.plp"));
}

#[test]
fn format_3() {
    check(archives("3", ".plp"));
}

#[test]
fn format_4() {
    check(archives("4", ".plp"));
}
