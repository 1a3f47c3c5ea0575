//! Any text gives the same answers as its archives, with and without an index.
#![no_main]
#![allow(dead_code)]

#[path = "../../../tests/integration/differential/oracle.rs"]
mod oracle;
#[path = "../../../tests/integration/random.rs"]
mod random;

use plypack::Level;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let effort = oracle::Effort { levels: &[Level::Fast, Level::Default], each_column: false, random_questions: 4 };
    oracle::check(text, &mut random::Random(crc32fast::hash(text).into()), &effort);
});
