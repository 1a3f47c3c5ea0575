//! Any text is a filter or an error, and a filter chooses the same games of an archive as it does one by one.
#![no_main]

use std::sync::LazyLock;

use plypack::{Archive, Condition, Filter, Game, Query};

static GAMES: LazyLock<(Archive, Vec<Game>)> = LazyLock::new(|| {
    let (text, mut bytes) = (&include_bytes!("../../../data/sample.pgn")[..10_000], Vec::new());
    plypack::compress(text, &mut bytes, &plypack::Options::default().level(plypack::Level::Fast)).unwrap();
    let archive = Archive::from_reader(std::io::Cursor::new(bytes)).unwrap();
    let games = archive.games(&Query::default()).map(|found| found.unwrap().game).collect();
    (archive, games)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let (Ok(filter), (archive, games)) = (text.parse::<Filter>(), &*GAMES) {
        let expected = games.iter().filter(|game| filter.holds(game)).count();
        // A game by itself lacks these columns.
        let is_lacking = |test: &Condition| ["game", "pgn", "source"].contains(&test.tag().to_ascii_lowercase().as_str());
        let may_differ = filter.conditions().iter().any(is_lacking);
        let count = archive.count(&Query::default().filter(filter).threads(1)).unwrap();
        assert!(may_differ || count == expected as u64);
    }
});
