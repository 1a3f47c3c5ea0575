//! Any bytes come back exactly, and their games can be read.
#![no_main]

use std::io::Cursor;

use plypack::{Archive, Level, Options, Query};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let level = [Level::Default, Level::Best].get(text.len() % 8).copied().unwrap_or(Level::Fast);
    let (mut archive, mut restored) = (Vec::new(), Vec::new());
    // Without the check, whose fallback would hide a fault.
    let options = Options::default().level(level).raw(true).check(false).threads(1);
    plypack::compress(text, &mut archive, &options).unwrap();
    plypack::decompress(archive.as_slice(), &mut restored, 1).unwrap();
    assert!(restored == text);
    let archive = Archive::from_reader(Cursor::new(archive)).unwrap();
    archive.games(&Query::default()).for_each(|found| drop(found.unwrap().game.readings()));
});
