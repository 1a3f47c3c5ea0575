//! Any bytes come back exactly.
#![no_main]

use plypack::{Level, Options};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let level = [Level::Fast, Level::Default, Level::Fast, Level::Best][text.len() % 4];
    let (mut archive, mut restored) = (Vec::new(), Vec::new());
    plypack::compress(text, &mut archive, &Options::default().level(level).raw(true).threads(1)).unwrap();
    plypack::decompress(archive.as_slice(), &mut restored, 1).unwrap();
    assert!(restored == text);
});
