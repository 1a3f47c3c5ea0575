//! Stores a game's variant and start position where they differ from what format 1 derives from its tags. So the reader
//! of PGN can learn new variant names, and a block still decodes as it was encoded.

use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position};

use crate::bytes::wire;
use crate::game::{Cause, Game, Start};
use crate::rules;

/// The variants, in the order of their numbers in the stream.
const VARIANTS: [Variant; 8] = {
    use Variant::*;
    [Chess, Atomic, Antichess, KingOfTheHill, ThreeCheck, Crazyhouse, RacingKings, Horde]
};
const MODES: [CastlingMode; 2] = [CastlingMode::Standard, CastlingMode::Chess960];

// The kinds of record. The number in an `UNREADABLE` record is a `Cause`. In the others it names the variant and the
// castling mode.
const UNREADABLE: u64 = 0;
const FROM_FEN_TAG: u64 = 1;
const OWN_FEN: u64 = 2;

fn identity(start: &Start) -> Result<(Variant, CastlingMode, Fen), Cause> {
    let of = |position: &VariantPosition| {
        (position.variant(), position.castles().mode(), Fen::from_position(position, EnPassantMode::Always))
    };
    match start {
        Start::Usual => Ok(of(&VariantPosition::default())),
        Start::Own(position) => Ok(of(position)),
        Start::Unreadable(cause) => Err(*cause),
    }
}

pub(crate) fn same(one: &Start, other: &Start) -> bool {
    matches!((one, other), (Start::Usual, Start::Usual)) || identity(one) == identity(other)
}

/// Writes a record for each game whose start does not follow from its tags: how many games were skipped since the last
/// record, the kind of record, a number, and for `OWN_FEN` a line with the FEN.
pub(crate) fn encode<'a>(games: impl Iterator<Item = &'a Game>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut skipped = 0;
    for game in games {
        if same(&game.start, &game.tagged_start()) {
            skipped += 1;
            continue;
        }
        let (kind, number, fen) = match identity(&game.start) {
            Err(cause) => (UNREADABLE, cause.number(), None),
            Ok((variant, mode, fen)) => {
                let rules = 2 * VARIANTS.iter().position(|&known| known == variant).unwrap_or(0)
                    + usize::from(mode.is_chess960());
                if same(&game.start, &Start::new(game.start_under(variant, mode))) {
                    (FROM_FEN_TAG, rules, None)
                } else {
                    (OWN_FEN, rules, Some(fen))
                }
            }
        };
        [std::mem::take(&mut skipped), kind, number as u64]
            .into_iter()
            .for_each(|number| wire::put(number, &mut bytes));
        bytes.extend(fen.map(|fen| format!("{fen}\n")).unwrap_or_default().bytes());
    }
    bytes
}

pub(crate) struct Starts {
    bytes: Vec<u8>,
    read: usize,
    /// The games since the last record.
    skipped: u64,
}

impl Starts {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, read: 0, skipped: 0 }
    }

    /// Gives the next game its start.
    pub(crate) fn decode(&mut self, game: &mut Game) -> Option<()> {
        let mut rest = &self.bytes[self.read..];
        if wire::take(&mut rest) != Some(self.skipped) {
            game.start = game.tagged_start();
            self.skipped += 1;
            return Some(());
        }
        let kind = wire::take(&mut rest)?;
        let number = usize::try_from(wire::take(&mut rest)?).ok()?;
        let rules = || Some((*VARIANTS.get(number / 2)?, MODES[number % 2]));
        game.start = Start::new(match kind {
            UNREADABLE => Err(*Cause::ALL.get(number)?),
            FROM_FEN_TAG => Ok(rules().and_then(|(variant, mode)| game.start_under(variant, mode).ok())?),
            OWN_FEN => {
                let fen = rest.split_off(..=memchr::memchr(b'\n', rest)?);
                let (variant, mode) = rules()?;
                Ok(rules::start_position(variant, mode, fen)?)
            }
            _ => return None,
        });
        self.read = self.bytes.len() - rest.len();
        self.skipped = 0;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_comes_back_whatever_the_tags_say() {
        let endgame =
            rules::start_position(Variant::Chess, CastlingMode::Standard, Some(b"4k3/8/8/8/8/8/4P3/4K3 b - - 3 40"));
        let atomic = Start::new(Ok(VariantPosition::new(Variant::Atomic)));
        let starts =
            [Start::Usual, atomic, Start::Usual, Start::Unreadable(Cause::BadFen), Start::new(Ok(endgame.unwrap()))];
        let games = starts.map(|start| Game { start, ..Game::default() });
        assert!(encode(games[..1].iter()).is_empty());
        let mut stream = Starts::new(encode(games.iter()));
        for game in games {
            let mut back = Game::default();
            stream.decode(&mut back).unwrap();
            assert!(same(&back.start, &game.start), "{game:?}");
        }
    }
}
