//! The games that the move models learn from, and the order that they are shown in.

use std::path::Path;

use shakmaty::variant::VariantPosition;
use shakmaty::{Chess, Move};

use super::each_chunk;
use crate::codec::adaptive::columns;
use crate::codec::adaptive::moves::{Ending, Finish, Hints};
use crate::error::{Error, Result};
use crate::random::Random;
use crate::rules::ChessPosition;

/// One game in this many is held out.
const HELD_OUT: usize = 100;
/// One game in `UNRATED` is shown without ratings and time control, and one in `UNNAMED` without its opening's name.
const UNRATED: usize = 16;
const UNNAMED: usize = 3;
/// How many times an epoch has each game whose tags name its opening. Such games, mostly online ones, are few in the
/// corpus.
const TAGGED_REPEATS: usize = 2;

pub(super) struct Sample {
    start: Option<Box<Chess>>,
    pub(super) hints: Hints,
    pub(super) moves: Vec<Move>,
}

impl Sample {
    pub(super) fn position(&self) -> ChessPosition {
        ChessPosition::new(&self.start.as_deref().cloned().unwrap_or_default())
    }

    /// Its hints, of which some are left out at times, as they are in users' files.
    pub(super) fn some_hints(&self, random: &mut Random) -> Hints {
        let mut hints =
            if random.below(UNRATED) == 0 { Hints { skill: [0; 2], speed: 0, ..self.hints } } else { self.hints };
        hints.opening *= u64::from(random.below(UNNAMED) != 0);
        hints
    }
}

pub(super) fn read(corpus: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    each_chunk(corpus, 8 << 20, |_, entries| {
        for game in entries.into_iter().map(|entry| entry.game) {
            if let Ok(VariantPosition::Chess(start)) = game.start() {
                let ending = Ending::new(&game, Finish::of(game.values("Termination").next().unwrap_or_default()));
                samples.push(Sample {
                    start: (start != Chess::default()).then(|| Box::new(start)),
                    hints: Hints { ending, ..columns::hints_of(&game) },
                    moves: game.moves().map_while(|played| played).collect(),
                });
            }
        }
        Ok(true)
    })?;
    if samples.len() < HELD_OUT {
        return Err(Error::Refused(format!(
            "training takes at least {HELD_OUT} games, and there are {}",
            samples.len()
        )));
    }
    Ok(samples)
}

/// Returns the games to train on, shuffled anew for each epoch, and the games that are held out.
pub(super) fn schedule<'a>(
    samples: &'a [Sample],
    epochs: usize,
    random: &mut Random,
) -> (Vec<&'a Sample>, Vec<&'a Sample>) {
    let shown = samples.iter().enumerate().filter(|(index, _)| index % HELD_OUT != 0).map(|(_, sample)| sample);
    let mut epoch: Vec<&Sample> = shown
        .flat_map(|sample| std::iter::repeat_n(sample, if sample.hints.opening != 0 { TAGGED_REPEATS } else { 1 }))
        .collect();
    let mut queue = Vec::new();
    for _ in 0..epochs {
        random.shuffle(&mut epoch);
        queue.extend_from_slice(&epoch);
    }
    (queue, samples.iter().step_by(HELD_OUT).collect())
}
