//! Packed games, and the journal at each point where a crash could leave it.

use std::fs;
use std::path::Path;

use shakmaty::variant::Variant;

use crate::random::Random;
use crate::testing::{Habits, restored};
use crate::{Archive, Error, Game, Journal, JournalOptions, Recorder, pack_position, unpack_position};

#[test]
fn packed_games_and_positions_come_back_in_every_variant() {
    let mut random = Random::new(1);
    for _ in 0..150 {
        let (text, moves) = Habits::CLEAN.game(&mut random, &Variant::ALL);
        let game = Game::from_pgn(text.as_bytes()).unwrap();
        let back = Game::from_token(&game.to_token().unwrap()).unwrap();
        let end = game.position(moves.len()).unwrap();
        assert_eq!((back.moves().flatten().collect::<Vec<_>>(), back.result()), (moves, game.result()), "{text}");
        assert_eq!(Game::from_pgn(&back.to_pgn()).unwrap().position(back.moves().len()).as_ref(), Some(&end));
        assert_eq!(unpack_position(&pack_position(&end).unwrap()).unwrap(), end);
    }
    let with_null = Game::from_pgn(b"e4 -- d4").unwrap();
    assert_eq!(Game::unpack(&with_null.pack().unwrap()).unwrap().to_pgn(), b"1. e4 -- 2. d4 *\n\n");
}

#[test]
fn noise_unpacks_to_an_error_or_a_legal_game() {
    let mut random = Random::new(2);
    let mut games = 0;
    for _ in 0..1500 {
        let bytes: Vec<u8> = std::iter::once(8 + random.below(4) as u8)
            .chain((0..random.below(40)).map(|_| random.below(256) as u8))
            .collect();
        if let Ok(game) = Game::unpack(&bytes) {
            assert!(Game::from_pgn(&game.to_pgn()).unwrap().moves().eq(game.moves()));
            games += 1;
        }
    }
    assert!(games > 100);
}

#[test]
fn the_recorder_explains_what_it_refuses() {
    let mut recorder =
        Recorder::with_tags([("white", "a \"b\" \\"), ("FEN", "4k3/8/8/8/8/8/4K3/R6R w - - 0 9")]).unwrap();
    assert_eq!(recorder.push("Rd1").unwrap_err().to_string(), "9. Rd1 is ambiguous; legal moves include Rad1 Rhd1");
    assert!(recorder.push("Qd1").unwrap_err().to_string().starts_with("9. Qd1 is illegal"));
    assert!(!recorder.undo() && recorder.finish("2-0").is_err());
    assert_eq!(
        Game::from_pgn(&recorder.finish("*").unwrap().to_pgn()).unwrap().tag("White").unwrap().as_ref(),
        b"a \"b\" \\"
    );
    assert!(Recorder::with_tags([("Event", "one\n[Two \"\"]")]).is_err());
    let dead = Recorder::with_tags([("FEN", "4k3/8/8/8/8/8/4K3/B7 w")]).unwrap();
    assert_eq!(dead.ending().unwrap().reason, "dead position");
}

fn open(archive: &Path) -> Journal {
    Journal::open(archive, &JournalOptions::default()).unwrap()
}

#[test]
fn a_journal_cut_anywhere_resumes_with_its_whole_lines() {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("a.plp");
    let path = folder.path().join("a.plp.journal");
    open(&archive).enter("e4 e5 Nf3").unwrap();
    let whole = fs::read_to_string(&path).unwrap();
    for length in 0..=whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let kept = whole[..length]
            .split_inclusive('\n')
            .filter(|line| line.starts_with("move") && line.ends_with('\n'))
            .count();
        open(&archive).enter(["a3", "a6"][kept % 2]).unwrap();
        assert_eq!(open(&archive).recorder().moves().len(), kept + 1);
    }
}

#[test]
fn a_game_arrives_once_wherever_its_saving_was_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let [archive, path] = ["a.plp", "a.plp.journal"].map(|name| folder.path().join(name));
    open(&archive).enter("d4 1-0 e4 e5").unwrap();
    let before = fs::read(&archive).unwrap();
    let journal = fs::read_to_string(&path).unwrap();
    open(&archive).enter("0-1").unwrap();
    let after = fs::read(&archive).unwrap();
    for bytes in [&before, &after] {
        fs::write(&archive, bytes).unwrap();
        fs::write(&path, format!("{journal}commit {} 0-1\n", before.len())).unwrap();
        assert_eq!(Archive::open(&archive).unwrap().game_count(), 1 + u64::from(*bytes == after));
        assert_eq!(open(&archive).recorder().moves().len(), 0);
        assert_eq!(restored(&fs::read(&archive).unwrap()).unwrap(), restored(&after).unwrap());
    }
}

#[test]
fn a_game_arrives_once_although_the_archive_was_repacked() {
    let folder = tempfile::tempdir().unwrap();
    let [archive, path] = ["a.plp", "a.plp.journal"].map(|name| folder.path().join(name));
    open(&archive).enter("d4 1-0 e4 e5 0-1 c4 * e4 e5").unwrap();
    let before = fs::read(&archive).unwrap();
    let journal = fs::read_to_string(&path).unwrap();
    open(&archive).enter("0-1").unwrap();
    let after = fs::read(&archive).unwrap();
    // The same game is in the archive already, and only the offset in the text tells the two apart.
    let save = format!("save {}", restored(&before).unwrap().len());
    for (state, line) in [(&before, &save), (&after, &save), (&after, &format!("commit {}", before.len()))] {
        fs::write(&archive, crate::testing::compressed(state, &Default::default())).unwrap();
        fs::write(&path, format!("{journal}{line} 0-1\n")).unwrap();
        drop(open(&archive));
        assert_eq!(restored(&fs::read(&archive).unwrap()).unwrap(), restored(&after).unwrap(), "{line}");
    }
}

#[test]
fn a_journal_is_never_its_archive() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.plp");
    let error = Journal::open(&path, &JournalOptions::default().path(&path)).unwrap_err();
    assert!(matches!(error.cause(), Error::NotAJournal) && !path.exists());
}

#[test]
fn a_journal_is_locked_and_keeps_its_tags() {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("a.plp");
    let event = |name| JournalOptions::default().tag("Event", name);
    let mut first = Journal::open(&archive, &event("One")).unwrap();
    first.enter("e4").unwrap();
    assert!(matches!(Journal::open(&archive, &event("One")).unwrap_err().cause(), Error::JournalInUse));
    drop(first);
    assert!(
        matches!(Journal::open(&archive, &event("Two")).unwrap_err().cause(), Error::TagConflict { name, .. } if name == "Event")
    );
    assert_eq!(Journal::open(&archive, &event("One").tag("Round", "2")).unwrap().recorder().tag("Round"), Some("2"));
    assert_eq!(Journal::open(&archive, &event("Two").discard(true)).unwrap().recorder().moves().len(), 0);
}
