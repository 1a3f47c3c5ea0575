//! Every source gives the same answers: plain PGN, each level, and each level with an index.
//!
//! `PLYPACK_SEEDS=1000-2000` runs those seeds instead of the usual ones. A failing file is kept, and the test names it.
#![cfg(feature = "export")]

pub mod files;
mod oracle;
pub mod style;

use plypack::Level;

use crate::random::Random;
use oracle::Effort;

const LEVELS: &[Level] = &[Level::Fast, Level::Default, Level::Best];

/// Checks a file for each seed. `make` gives the file, and what to ask of it.
fn check_seeds(usual: std::ops::Range<u64>, make: impl Fn(u64, &mut Random) -> (files::File, Effort)) {
    let given = std::env::var("PLYPACK_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once('-').expect("a range such as 1000-2000");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let mut failed = Vec::new();
    for seed in given.unwrap_or(usual) {
        let mut random = Random(seed);
        let (file, effort) = make(seed, &mut random);
        let check = std::panic::AssertUnwindSafe(|| {
            let plies = oracle::check(file.text.as_bytes(), &mut random, &effort);
            assert_eq!(file.plies.as_ref().unwrap_or(&plies), &plies, "the plies that were written, and those read");
        });
        if std::panic::catch_unwind(check).is_err() {
            let path = format!("{}/differential-{seed}-{}.pgn", env!("CARGO_TARGET_TMPDIR"), file.text.len());
            std::fs::write(&path, file.text).unwrap();
            eprintln!("that was {path}");
            failed.push(seed);
        }
    }
    assert!(failed.is_empty(), "seeds {failed:?}");
}

#[test]
fn a_few_games() {
    check_seeds(0..320, |seed, random| {
        let levels = if seed % 8 == 0 { LEVELS } else { &LEVELS[..2] };
        (
            files::make(random, [1, 2, 6][seed as usize % 3], 60),
            Effort { levels, each_column: seed % 10 == 0, random_questions: 8 },
        )
    });
}

#[test]
fn what_longer_runs_have_found() {
    let effort = Effort { levels: LEVELS, each_column: true, random_questions: 30 };
    for (text, plies) in [("{Before the moves} 1. b3 a6 *\n", 2), ("1) e4 e5 2)\nNf3 *\n", 3)] {
        assert_eq!(oracle::check(text.as_bytes(), &mut Random(1), &effort), [plies]);
    }
}

#[test]
fn each_feature_with_each_numbering() {
    check_seeds(0..files::CROSSINGS as u64, |seed, random| {
        let effort = Effort { levels: &LEVELS[..2], each_column: false, random_questions: 3 };
        (files::crossing(random, seed as usize), effort)
    });
}

/// The fast level decodes 64 games side by side, and the others have pages of 32.
#[test]
fn about_a_page_of_games() {
    check_seeds(1000..1030, |seed, random| {
        let levels = if seed % 5 == 0 { LEVELS } else { &LEVELS[..2] };
        (
            files::make(random, [63, 64, 65][seed as usize % 3], 90),
            Effort { levels, each_column: seed % 10 == 1, random_questions: 12 },
        )
    });
}

#[test]
fn some_thousand_games() {
    check_seeds(2000..2003, |seed, random| {
        let levels = if seed % 3 == 0 { LEVELS } else { &LEVELS[..2] };
        (files::make(random, 2500, 16), Effort { levels, each_column: false, random_questions: 10 })
    });
}

/// Any bytes will do for the oracle, so a sound file is also checked with a few of its bytes changed.
#[test]
fn damaged_text() {
    for seed in 0..320 {
        let mut random = Random(seed);
        let mut text = files::make(&mut random, 3, 12).text.into_bytes();
        for _ in 0..=random.below(3) {
            let at = random.below(text.len() + 1);
            let end = text.len().min(at + random.pick(&[0, 1, 1, 9, 400]));
            let byte = random.pick(b" \n\r\t{}()[]\"\\.;%$!01-*xO\0\xff");
            text.splice(at..end, std::iter::repeat_n(byte, random.below(3)));
        }
        let effort = Effort { levels: &LEVELS[..2], each_column: false, random_questions: 6 };
        let check = std::panic::AssertUnwindSafe(|| oracle::check(&text, &mut random, &effort));
        assert!(std::panic::catch_unwind(check).is_ok(), "seed {seed}: {}", text.escape_ascii());
    }
}

#[test]
#[ignore = "needs PLYPACK_CORPUS"]
fn real_games() {
    let corpus = std::path::PathBuf::from(std::env::var_os("PLYPACK_CORPUS").expect("PLYPACK_CORPUS"));
    let paths: Vec<_> = corpus.join("bench").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        println!("{}", path.display());
        let effort = Effort { levels: &LEVELS[..2], each_column: false, random_questions: 6 };
        assert!(!oracle::check(&std::fs::read(path).unwrap(), &mut Random(1), &effort).is_empty());
    }
}
