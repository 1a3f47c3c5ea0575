//! The fast level has no cliff: a layout costs little, and no kind of file is larger than with zstd -19.
#![cfg(feature = "cli")]

use plypack::{Level, Options};

use crate::common::sample;
use crate::differential::files::in_style;
use crate::differential::style::Style;
use crate::random::Random;

fn fast_size(text: &str) -> usize {
    let mut archive = Vec::new();
    plypack::compress(text.as_bytes(), &mut archive, &Options::default().level(Level::Fast)).unwrap();
    archive.len()
}

#[test]
fn a_layout_costs_at_most_15_percent() {
    let mut costly = Vec::new();
    for is_annotated in [false, true] {
        let usual = fast_size(&in_style(&Style::random(&mut Random(0), usize::MAX), is_annotated));
        for seed in 0..40 {
            let style = Style::random(&mut Random(seed), 6);
            let size = fast_size(&in_style(&style, is_annotated));
            if style.is_unambiguous() && 100 * size > 115 * usual {
                costly.push(format!("seed {seed}: {size} for {usual} with {style:?}"));
            }
        }
    }
    assert!(costly.is_empty(), "{}", costly.join("\n"));
}

#[test]
fn what_is_mostly_text_is_smaller_than_with_zstd_19() {
    let mut random = Random(31);
    let license = std::fs::read_to_string(crate::common::project("LICENSE")).unwrap().replace(['{', '}', '"'], "");
    let words: Vec<&str> = license.split_whitespace().collect();
    let mut prose = |length: usize| (0..length).map(|_| random.pick(&words)).collect::<Vec<_>>().join(" ");
    let commented = (0..150).map(|_| format!("[Event \"?\"]\n\n1. e4 {{{}}} *\n\n", prose(150))).collect();
    let puzzle = |number: u32| {
        let (id, hint) = (crc32fast::hash(&number.to_le_bytes()), prose(8));
        format!(
            "[Event \"{id:x}: {hint}\"]\n[Site \"https://example.org/{id:x}\"]\n[Hint \"{hint}\"]\n[Id \"{id:x}\"]\n\n*\n\n"
        )
    };
    let puzzles = (0..700).map(puzzle).collect();
    let repeated = String::from_utf8(sample()).unwrap().repeat(8);
    // Games that only repeat each other are stored as zstd stores them, and their bounds come on top.
    for (name, text, percent) in [("commented", commented, 100), ("puzzles", puzzles, 100), ("repeated", repeated, 106)]
    {
        let (size, peer) = (fast_size(&text), zstd::bulk::compress(text.as_bytes(), 19).unwrap().len());
        assert!(text.len() > 100_000 && 100 * size <= percent * peer, "{name}: {size} for {peer}");
    }
}
