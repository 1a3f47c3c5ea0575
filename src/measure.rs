//! Bits per ply and speed of each move codec, on the mainlines of some PGN.

use std::time::{Duration, Instant};

use shakmaty::variant::VariantPosition;
use shakmaty::{Chess, Move, Position, Role};

use crate::archive::{Options, all_chunks};
use crate::batch::read_text;
use crate::codec::Codec;
use crate::codec::adaptive::{Hints, hints_of};
use crate::error::{Error, Result};
use crate::game::Depth;
use crate::input::Input;

/// Moves from this number on are counted together.
const LAST_MOVE_NUMBER: usize = 80;

/// What [`measure`] found. The codecs' figures are for the mainlines of ordinary chess and
/// Chess960, up to any null move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Measurement {
    /// All games.
    pub games: u64,
    /// All mainline plies.
    pub plies: u64,
    /// The mean of log2(legal moves): what numbering the legal moves would take.
    pub legal_move_bits: f64,
    /// The figures of each codec.
    pub codecs: Vec<CodecFigures>,
}

/// The size and speed of one codec, on one thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodecFigures {
    /// The codec.
    pub codec: Codec,
    /// The mean bits for a ply, without game lengths and padding.
    pub bits_per_ply: f64,
    /// Plies encoded per second, including the time to make the moves on the board.
    pub encode_plies_per_s: f64,
    /// Plies decoded per second, including the time to make the moves on the board.
    pub decode_plies_per_s: f64,
    /// Bits per ply by the piece that moves.
    pub by_role: Vec<(Role, f64)>,
    /// Bits per ply by move number, up to 80, which stands for all later ones too.
    pub by_move_number: Vec<(u32, f64)>,
}

struct Line {
    start: Chess,
    hints: Hints,
    moves: Vec<Move>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    bits: u64,
    plies: u64,
}

impl Sum {
    fn add(&mut self, bits: u64, plies: u64) {
        *self = Self { bits: self.bits + bits, plies: self.plies + plies };
    }

    fn mean(self) -> Option<f64> {
        (self.plies > 0).then(|| self.bits as f64 / self.plies as f64)
    }
}

struct Totals {
    codec: Codec,
    all: Sum,
    by_role: [Sum; 6],
    by_number: [Sum; LAST_MOVE_NUMBER],
    times: [Duration; 2],
}

/// Encodes the games of `input` with each codec, decodes them again and compares. The models are told
/// the ratings and the time control, but not the opening's name or how a game ends, which would give moves away.
///
/// # Errors
/// As for [`compress`](crate::compress).
pub fn measure(input: Input) -> Result<Measurement> {
    let mut measurement = Measurement::default();
    let new = |codec| Totals {
        codec,
        all: Sum::default(),
        by_role: Default::default(),
        by_number: [Sum::default(); _],
        times: Default::default(),
    };
    let mut totals = [Codec::Plain, Codec::Piece, Codec::Model, Codec::Lookahead, Codec::Columnar].map(new);
    for chunk in all_chunks(input, &Options::default()) {
        let mut lines = Vec::new();
        for game in read_text(&chunk?, Depth::Annotations, false).1.to_games() {
            measurement.games += 1;
            measurement.plies += game.plies.len() as u64;
            if let Ok(VariantPosition::Chess(start)) = game.start() {
                let line = Line {
                    start,
                    hints: Hints { opening: 0, ..hints_of(&game) },
                    moves: game.moves().map_while(|played| played).collect(),
                };
                let mut position = line.start.clone();
                for &played in &line.moves {
                    measurement.legal_move_bits += (position.legal_moves().len() as f64).log2();
                    position.play_unchecked(played);
                }
                lines.push(line);
            }
        }
        totals.iter_mut().try_for_each(|totals| totals.add(&lines))?;
    }
    measurement.legal_move_bits /= totals[0].all.plies.max(1) as f64;
    measurement.codecs = totals.iter().map(Totals::figures).collect();
    Ok(measurement)
}

impl Totals {
    fn add(&mut self, lines: &[Line]) -> Result<()> {
        let codec = self.codec;
        let mut spent = Vec::with_capacity(lines.iter().map(|line| line.moves.len()).sum());
        let given: Vec<_> = lines.iter().map(|line| (&line.start, line.hints, &line.moves[..])).collect();
        let clock = Instant::now();
        let encoded = codec.encode_all(&given, |bits| spent.push(bits))?;
        self.times[0] += clock.elapsed();
        let given: Vec<_> = lines
            .iter()
            .zip(&encoded)
            .map(|(line, own)| (&line.start, line.hints, &own.bytes[..], line.moves.len()))
            .collect();
        let clock = Instant::now();
        if !codec.decode_all(&given)?.iter().eq(lines.iter().map(|line| &line.moves)) {
            return Err(Error::Refused(format!(
                "the {} codec gave back other moves, which is a fault in plypack",
                codec.name()
            )));
        }
        self.times[1] += clock.elapsed();

        let mut spent = spent.into_iter();
        for (line, encoded) in lines.iter().zip(&encoded) {
            self.all.add(encoded.bits, line.moves.len() as u64);
            let first = (line.start.fullmoves().get() as usize - 1) * 2 + usize::from(line.start.turn().is_black());
            let mut before = 0;
            for ((ply, played), after) in (first..).zip(&line.moves).zip(spent.by_ref()) {
                self.by_role[played.role() as usize - 1].add(after - before, 1);
                self.by_number[(ply / 2).min(LAST_MOVE_NUMBER - 1)]
                    .add(after - std::mem::replace(&mut before, after), 1);
            }
        }
        Ok(())
    }

    fn figures(&self) -> CodecFigures {
        let [encode_plies_per_s, decode_plies_per_s] =
            self.times.map(|time| self.all.plies as f64 / time.as_secs_f64().max(1e-9));
        CodecFigures {
            codec: self.codec,
            bits_per_ply: self.all.mean().unwrap_or(0.0),
            encode_plies_per_s,
            decode_plies_per_s,
            by_role: Role::ALL
                .into_iter()
                .zip(self.by_role)
                .filter_map(|(role, sum)| Some((role, sum.mean()?)))
                .collect(),
            by_move_number: (1..).zip(self.by_number).filter_map(|(number, sum)| Some((number, sum.mean()?))).collect(),
        }
    }
}
