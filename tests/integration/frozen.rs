//! What a release wrote must open in every later version. The files in `tests/frozen` are never made
//! anew: a new format adds files beside them.

use std::fs;
use std::path::{Path, PathBuf};

use plypack::{Archive, Game, Journal, JournalOptions};
use sha2::{Digest, Sha256};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(name)
}

fn rows(name: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(frozen(name)).unwrap();
    let rows: Vec<_> = text
        .lines()
        .map(|line| line.split_once("  ").unwrap())
        .map(|(key, value)| (key.into(), value.into()))
        .collect();
    assert!(rows.len() > 1);
    rows
}

#[test]
fn archives() {
    for name in ["1-default.plp", "1-fast-recovery.plp"] {
        let mut text = Vec::new();
        plypack::decompress(fs::File::open(frozen(name)).unwrap(), &mut text, 1).unwrap();
        assert!(text == fs::read(frozen("1.pgn")).unwrap(), "{name}");
        assert_eq!(Archive::open(frozen(name)).unwrap().game("2".parse().unwrap()).unwrap().result(), "0-1");
    }
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn an_archive_for_each_feature() {
    for format in ["1", "2", "3", "4"] {
        let rows = rows(&format!("{format}/text.sha256"));
        assert_eq!(rows.len() + 1, fs::read_dir(frozen(format)).unwrap().count());
        for (digest, name) in rows {
            let mut text = Vec::new();
            plypack::decompress(fs::File::open(frozen(format).join(&name)).unwrap(), &mut text, 1).expect(&name);
            assert_eq!(sha256(&text), digest, "{format}/{name}");
        }
    }
}

#[test]
fn recovery_data() {
    let (whole, mut mended) = (fs::read(frozen("1-fast-recovery.plp")).unwrap(), Vec::new());
    let mut damaged = whole.clone();
    damaged[3000..4000].fill(0);
    assert!(plypack::salvage(std::io::Cursor::new(damaged), &mut mended).unwrap().lost.is_empty());
    assert!(mended == whole);
}

#[test]
#[cfg(feature = "cli")]
fn a_repair_leaves_out_a_killed_append_of_format_1_and_nothing_else() {
    let (folder, torn) = (crate::common::Folder::new(), fs::read(frozen("1-faulty/torn.plp")).unwrap());
    folder.write("torn.plp", &torn);
    folder.write("torn.plp.appending", fs::read(frozen("1-faulty/torn.plp.appending")).unwrap());
    folder.run("cat torn.plp").ends(3, "an append was interrupted");
    folder.run("repair torn.plp -o mended.plp").ends(0, "nothing is lost");
    assert_eq!(folder.ok("cat mended.plp").text(), "1. d4 *\n\n");
    // The sidecar does not hide what its append did not write.
    folder.write("torn.plp", [torn, folder.read("mended.plp")].concat());
    folder.run("repair torn.plp -o more.plp");
    assert_eq!(folder.ok("cat more.plp --count").text(), "2\n");
}

#[test]
fn a_block_that_does_not_restore_is_recovered_or_named() {
    let salvage = |name: &str| {
        let (path, mut mended, mut text) = (frozen("1-faulty").join(name), Vec::new(), Vec::new());
        assert!(Archive::open(&path).unwrap().game("1".parse().unwrap()).is_err());
        let lost = plypack::salvage(fs::File::open(path).unwrap(), &mut mended).unwrap().lost;
        plypack::decompress(mended.as_slice(), &mut text, 1).unwrap();
        (text, lost.iter().map(ToString::to_string).collect::<Vec<_>>())
    };
    assert_eq!(salvage("line-feed.plp"), (fs::read(frozen("1-faulty/line-feed.pgn")).unwrap(), vec![]));
    assert_eq!(salvage("line-feed-and-backslash.plp"), (vec![], vec!["games 1-2".to_owned()]));
}

#[test]
fn what_version_2_0_wrote_wrongly_is_read_as_it_was_meant() {
    for name in ["usual-start", "name-in-fen", "own-comment", "unnumbered-comment"] {
        let path = frozen(&format!("3-faulty/{name}.pgn.plp"));
        let (expected, mut text) = (fs::read(path.with_extension("")).unwrap(), Vec::new());
        plypack::decompress(fs::File::open(&path).unwrap(), &mut text, 1).expect(name);
        assert!(text == expected, "{name}");

        let archive = Archive::open(&path).unwrap();
        let games = |query| archive.games(&query).map(Result::unwrap).collect::<Vec<_>>();
        let texts = games(plypack::Query::default().with_text()).into_iter().flat_map(|found| found.text.unwrap());
        assert!(texts.eq(expected), "{name}");
        assert!(
            games(plypack::Query::default().mainline_only().only_tags([""; 0]))[0].game.moves().len() > 0,
            "{name}"
        );
    }
}

#[test]
fn a_start_that_version_2_0_lost_costs_only_its_game() {
    let (path, mut mended) = (frozen("3-faulty/lost-start.plp"), Vec::new());
    assert!(Archive::open(&path).unwrap().game("2".parse().unwrap()).is_err());
    let lost = plypack::salvage(fs::File::open(path).unwrap(), &mut mended).unwrap().lost;
    assert_eq!(lost.iter().map(ToString::to_string).collect::<Vec<_>>(), ["game 2"]);
    let archive = plypack::ArchiveRef::from_slice(&mended).unwrap();
    assert!(archive.games(&Default::default()).map(|found| found.unwrap().game.moves().len()).eq([2, 1]));
}

#[test]
fn tokens() {
    for (token, pgn) in [rows("1-tokens.txt"), rows("3-tokens.txt")].concat() {
        let (game, expected) = (Game::from_token(&token).unwrap(), Game::from_pgn(pgn.as_bytes()).unwrap());
        assert!(
            game.moves().eq(expected.moves())
                && game.position(0) == expected.position(0)
                && game.result() == expected.result(),
            "{pgn}"
        );
    }
}

#[test]
fn journal() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(frozen("1.journal"), folder.path().join("a.plp.journal")).unwrap();
    let journal = Journal::open(folder.path().join("a.plp"), &JournalOptions::default()).unwrap();
    let pgn = journal.recorder().finish("*").unwrap().to_pgn();
    assert!(
        pgn.starts_with(b"[Event \"Club night\"]") && pgn.ends_with(b"1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O *\n\n")
    );
}

/// No archive uses every number of a model, so the files themselves are pinned too.
#[test]
fn models() {
    for (digest, path) in [rows("1-models.sha256"), rows("2-models.sha256"), rows("3-models.sha256")].concat() {
        assert_eq!(sha256(&fs::read(frozen("../..").join(&path)).unwrap()), digest, "{path}");
    }
}

#[test]
fn format_1_is_appended_to_searched_and_repacked() {
    let folder = tempfile::tempdir().unwrap();
    let (path, added) = (folder.path().join("a.plp"), b"[Event \"New\"]\n\n1. h4 a5 *\n");
    fs::copy(frozen("1-default.plp"), &path).unwrap();
    assert_eq!(Archive::open(&path).unwrap().info().unwrap().format_version, 1);
    plypack::append(&path, [Ok(plypack::Input::new(&added[..]))], &Default::default()).unwrap();
    let (mut repacked, mut text) = (Vec::new(), Vec::new());
    plypack::compress(fs::File::open(&path).unwrap(), &mut repacked, &Default::default()).unwrap();
    plypack::decompress(repacked.as_slice(), &mut text, 2).unwrap();
    assert!(text == [fs::read(frozen("1.pgn")).unwrap(), added.to_vec()].concat());

    // A search that stops early finds what a plain replay does, in either order of a page.
    for archive in [Archive::open(&path).unwrap(), Archive::from_reader(std::io::Cursor::new(repacked)).unwrap()] {
        use plypack::shakmaty::{EnPassantMode, Position, fen::Fen};
        assert_eq!(archive.info().unwrap().format_version, 2);
        let all = plypack::Query::default().with_text();
        let games: Vec<_> = archive.games(&all).map(Result::unwrap).collect();
        let boards = |game: &Game| {
            (0..=game.moves().len()).filter_map(|ply| Some(game.position(ply)?.board().clone())).collect::<Vec<_>>()
        };
        let replayed: Vec<_> = games.iter().map(|found| boards(&found.game)).collect();
        for (index, found) in games.iter().enumerate().step_by(3) {
            let Some(position) = found.game.position(index % 23) else { continue };
            let fen = Fen::from_position(&position, EnPassantMode::Legal).to_string();
            let query = all.clone().position(fen.split([' ', '[']).next().unwrap().parse().unwrap());
            let expected = games.iter().zip(&replayed).filter(|(_, boards)| boards.contains(position.board()));
            let expected: Vec<_> = expected.map(|(found, _)| found.text.clone()).collect();
            assert_eq!(archive.count(&query).unwrap(), expected.len() as u64, "{fen}");
            assert!(archive.games(&query).map(|found| found.unwrap().text).eq(expected), "{fen}");
        }
    }
}

/// A copy of `2-beside`: an archive with its index, and the file that was followed into it with the follower's note.
fn beside() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(frozen("2-beside")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn a_follower_goes_on_from_a_note_of_format_2() {
    let folder = beside();
    let [archive, file] = ["match.plp", "match.pgn"].map(|name| folder.path().join(name));
    let text = [fs::read(&file).unwrap(), b"[Event \"New\"]\n\n1. h4 a5 *\n\n".to_vec()].concat();
    fs::write(&file, &text).unwrap();
    let mut follower = plypack::Follower::open(&archive, &file, &Default::default(), &Default::default()).unwrap();
    assert_eq!(follower.poll().unwrap().map(|added| added.games), Some(1));
    let mut restored = Vec::new();
    plypack::decompress(fs::File::open(archive).unwrap(), &mut restored, 1).unwrap();
    assert!(restored == text);
}

#[test]
fn an_index_of_format_2_changes_no_answer() {
    let folder = beside();
    let [indexed, text] =
        ["match.plp", "match.pgn"].map(|name| plypack::Database::default().path(folder.path().join(name)));
    for moves in ["", "e4", "d4"] {
        let position = moves.parse::<plypack::MovesPattern>().unwrap().position();
        let [found, expected] = [&indexed, &text].map(|source| source.tree(&Default::default(), &position).unwrap());
        assert!(found == expected && found.games > 0, "{moves}");
    }
}
