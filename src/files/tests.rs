//! Tests of appends under kills, damage and cancellation, against a seeded model of the games that were acknowledged.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use super::tail::Tail;
use super::{Cancel, append, open_finished};
use crate::random::Random;
use crate::testing::{compressed, options, pick, restored};
use crate::{Error, Input, Level, Result};

fn games(round: usize, count: usize) -> Vec<u8> {
    (0..count).flat_map(|game| format!("[Event \"{round}.{game}\"]\n\n1. e4 *\n\n").into_bytes()).collect()
}

/// A member with a block for each game.
fn member(text: &[u8], recovery: u8) -> Vec<u8> {
    compressed(text, &options(Level::Fast, 30).recovery(recovery))
}

fn add(path: &Path, text: &[u8]) -> Result<crate::Summary> {
    append(path, [Ok(Input::new(text))], &options(Level::Fast, 30))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_finished(path)?.0.read_to_end(&mut bytes)?;
    restored(&bytes)
}

/// Leaves a file as a writer would that was killed some way into writing `bytes`.
fn kill_while_adding(path: &Path, bytes: &[u8], random: &mut Random) {
    let file = File::options().write(true).open(path).unwrap();
    let length = file.metadata().unwrap().len();
    let mut tail = Tail::new(file, path.to_owned(), None, length, length);
    let written = &bytes[..random.below(bytes.len() + 1)];
    written.chunks(1 + random.below(200)).for_each(|part| tail.write_all(part).unwrap());
    let torn = fs::read(path).unwrap();
    drop(tail);
    fs::write(path, torn).unwrap();
}

/// A file under several names, and the text that was acknowledged.
struct Model {
    names: Vec<PathBuf>,
    text: Vec<u8>,
    /// Whether something was done to it that takes a repair.
    harmed: bool,
}

impl Model {
    /// Every name gives the acknowledged text, or says that it is damaged and repairs to that text.
    fn check(&mut self, seed: u64) {
        let results: Vec<_> = self.names.iter().map(|name| read(name).ok()).collect();
        if results.iter().all(|text| text.as_ref() == Some(&self.text)) {
            return;
        }
        assert!(self.harmed && results.iter().all(Option::is_none), "seed {seed}");
        let before = fs::read(&self.names[0]).unwrap();
        let mut mended = Vec::new();
        let kept = open_finished(&self.names[0]).unwrap().0;
        assert_eq!(crate::salvage(kept, &mut mended).unwrap().lost, [], "seed {seed}");
        assert!(restored(&mended).unwrap() == self.text && fs::read(&self.names[0]).unwrap() == before, "seed {seed}");
        fs::write(&self.names[0], mended).unwrap();
        self.harmed = false;
    }
}

#[test]
fn no_acknowledged_game_is_lost_or_doubled() {
    for seed in 0..150 {
        let folder = tempfile::tempdir().unwrap();
        let mut random = Random::new(seed);
        let mut model = Model { names: vec![folder.path().join("a.plp")], text: games(99, 2), harmed: false };
        fs::write(&model.names[0], member(&model.text, 0)).unwrap();
        let mut flipped = false;
        for round in 0..14 {
            let name = model.names[random.below(model.names.len())].clone();
            let text = games(round, 1 + random.below(4));
            let mut bytes = fs::read(&name).unwrap();
            let other = member(&text, pick(&mut random, &[0, 0, 10]));
            match random.below(8) {
                0 | 1 => match add(&name, &text) {
                    Ok(_) => model.text.extend(text),
                    Err(_) => assert!(model.harmed && fs::read(&name).unwrap() == bytes, "seed {seed}"),
                },
                2 | 3 if add(&name, b"").is_ok() => kill_while_adding(&name, &other, &mut random),
                4 => {
                    model.harmed |= open_finished(&name).unwrap().1.is_some();
                    fs::write(&name, [bytes, other].concat()).unwrap();
                    model.text.extend(text);
                }
                5 => {
                    let link = folder.path().join(format!("link-{round}"));
                    #[cfg(unix)]
                    if round % 2 == 0 {
                        std::os::unix::fs::symlink(&name, &link).unwrap();
                    }
                    if !link.exists() {
                        fs::hard_link(&model.names[0], &link).unwrap();
                    }
                    model.names.push(link);
                }
                // Another archive takes the file's place.
                6 => {
                    fs::write(&name, other).unwrap();
                    model.text = text;
                    model.harmed = false;
                    flipped = false;
                }
                7 if !flipped => {
                    let from_end = random.below(pick(&mut Random::new(seed), &[400, usize::MAX]).min(bytes.len() * 8));
                    let bit = bytes.len() * 8 - 1 - from_end;
                    bytes[bit / 8] ^= 1 << (bit % 8);
                    fs::write(&name, bytes).unwrap();
                    model.harmed = true;
                    flipped = true;
                }
                _ => {}
            }
            if round == 13 || random.below(4) == 0 {
                model.check(seed);
            }
        }
    }
}

#[test]
fn a_cancelled_append_leaves_nothing() {
    /// Cancels once the blocks before it have been written.
    struct Trigger<'a>(&'a Cancel, &'a Path, &'a RefCell<Vec<Option<Vec<u8>>>>);
    impl Read for Trigger<'_> {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            self.2.borrow_mut().push(fs::read(self.1).ok());
            self.0.cancel();
            self.2.borrow_mut().push(fs::read(self.1).ok());
            Ok(0)
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.plp");
    for before in [None, Some([member(&games(0, 1), 0), vec![0; 5000]].concat())] {
        before.iter().for_each(|bytes| fs::write(&path, bytes).unwrap());
        let cancel = Cancel::default();
        let seen = RefCell::default();
        let text = games(1, 9);
        let inputs = [Input::new(text.as_slice()), Input::new(Trigger(&cancel, &path, &seen))].map(Ok);
        let error =
            super::append_with(&path, inputs, &options(Level::Fast, 30), Default::default(), &cancel).unwrap_err();
        assert!(matches!(error.cause(), Error::Cancelled));
        assert!(seen.borrow()[0] != before && seen.borrow()[1] == before && fs::read(&path).ok() == before);
    }
}

#[test]
fn a_reader_sees_a_sound_archive_at_any_moment_of_an_append() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.plp");
    add(&path, &games(0, 3)).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (1..60).for_each(|round| drop(add(&path, &games(round, 3)).unwrap())));
        while !writer.is_finished() {
            assert_eq!(crate::Archive::open(&path).unwrap().game_count() % 3, 0);
        }
    });
}

#[test]
fn a_failed_read_is_no_damage() {
    struct Failing(Cursor<Vec<u8>>, usize);
    impl Read for Failing {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.1 = self.1.wrapping_sub(1);
            if self.1 == 0 { Err(std::io::Error::other("bad sector")) } else { self.0.read(buffer) }
        }
    }
    impl std::io::Seek for Failing {
        fn seek(&mut self, to: std::io::SeekFrom) -> std::io::Result<u64> {
            self.0.seek(to)
        }
    }
    for reads in 1..8 {
        let opened = crate::Archive::from_reader(Failing(Cursor::new(member(&games(0, 2), 0).repeat(2)), reads));
        assert!(matches!(opened, Err(Error::Io(_))), "{reads}");
    }
}

#[test]
fn a_game_that_does_not_restore_costs_only_itself_and_every_writer_says_so() {
    use crate::codec::planted;
    use crate::{Archive, Edit, Input, Level, Options, Query, Writer};

    let games: Vec<_> =
        (0..40).map(|game| format!("1. e4 {{{}}} *\n\n", if game % 6 == 5 { planted::FAULT } else { "" })).collect();
    let text = games.concat();
    let says_so = |said: String| assert!(said.contains("6 of the games") && said.contains("report"), "{said}");
    for (level, other) in [(Level::Fast, Level::Default), (Level::Default, Level::Fast)] {
        planted::LEVEL.set(Some(level));
        let folder = tempfile::tempdir().unwrap();
        let [spoilt, sound, written] = ["spoilt.plp", "sound.plp", "written.plp"].map(|name| folder.path().join(name));
        let [options, other] = [level, other].map(|level| Options::default().level(level).threads(1));
        let append = |path, options| crate::append(path, [Ok(Input::new(text.as_bytes()))], options).unwrap();

        let summary = append(&spoilt, &options);
        assert_eq!((summary.games, Archive::open(&spoilt).unwrap().game_count()), (34, 34));
        assert!(crate::testing::restored(&std::fs::read(&spoilt).unwrap()).unwrap() == text.as_bytes());
        says_so(summary.warnings[0].to_string());

        assert!(append(&sound, &other).warnings.is_empty());
        let edited = crate::edit(&sound, &Query::default(), &Edit::default(), &options, &Default::default());
        says_so(edited.unwrap_err().to_string());
        assert_eq!(Archive::open(&sound).unwrap().game_count(), 40);
        if level == Level::Fast {
            says_so(crate::build_index(&sound, 1, &Default::default(), |_, _| ()).unwrap_err().to_string());
        }

        for mut writer in
            [Writer::create(&written, false, &options).unwrap(), Writer::append(&sound, &options).unwrap()]
        {
            writer.write(text.as_bytes()).unwrap();
            let summary = writer.finish(&Default::default());
            says_so(summary.map_or_else(|error| error.to_string(), |summary| summary.warnings[0].to_string()));
        }
    }
}
