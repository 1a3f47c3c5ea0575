//! A game's moves, or a position, as a few bytes that stand alone.

use shakmaty::fen::Fen;
use shakmaty::packed::PackedSetup;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position};

use super::entropy::{Coder, Encoder, RangeDecoder, RangeEncoder};
use super::moves::{Hints, Model, MoveStream, Stream, Walker};
use crate::error::{Error, Result};
use crate::game::{Game, GameResult, Ply, Start, TerminationMarker};
use crate::rules;

/// The codec's ID, in the top six bits of the first byte. It stands for the model of `data/moves-1.bin`.
const CODEC_ID: u8 = 2;
/// IDs up to this are kept for later codecs. Any other first byte is no packed game at all.
const LAST_CODEC_ID: u8 = 7;
/// Flags in the low two bits of the first byte: a start position follows, and the game has null moves.
const OWN_START: u8 = 1;
const NULL_MOVES: u8 = 2;
/// More than the longest game that the rules allow.
const MAX_PLIES: u32 = 1 << 15;
/// The odds of 0 to 15 plies, 16 to 31 and so on. The last is for 208 and more.
const LENGTH_ODDS: [u32; 14] = [16, 22, 42, 52, 44, 30, 20, 13, 8, 4, 2, 1, 1, 1];
/// The odds of each termination marker, in the order of [`TerminationMarker::ALL`]. A packed game never lacks a result,
/// so the first entry stands for the two results in which only one side gets a half point.
const MARKER_ODDS: [u32; 6] = [1, 22, 20, 6, 14, 1];
/// In the length byte of a start position: its castling mode is Chess960, though its rights do not show it.
const CHESS960: u8 = 128;
const NULL_MOVE_ODDS: u32 = 1 << 12;

/// A position in about 30 bytes, with its variant and move counters, by [`shakmaty::packed`].
///
/// # Errors
/// [`Error::Invalid`] for the rare position that this format cannot hold.
pub fn pack_position(position: &VariantPosition) -> Result<Vec<u8>> {
    let packed = PackedSetup::pack_variant(&position.to_setup(EnPassantMode::Legal), position.variant());
    packed.map(|packed| packed.as_bytes().to_vec()).map_err(|error| Error::Invalid(error.to_string()))
}

/// The inverse of [`pack_position`].
///
/// # Errors
/// [`Error::Damaged`] if the bytes give no playable position.
pub fn unpack_position(bytes: &[u8]) -> Result<VariantPosition> {
    unpack_start(bytes, 0)
}

fn unpack_start(bytes: &[u8], flags: u8) -> Result<VariantPosition> {
    let unpacked = PackedSetup::try_from_bytes(bytes).ok().and_then(|packed| packed.unpack_variant().ok());
    let position = unpacked.and_then(|(setup, variant)| {
        rules::from_setup(variant, CastlingMode::from_chess960(flags & CHESS960 != 0), setup)
    });
    position.ok_or_else(|| Error::damaged("the bytes give no playable position"))
}

fn code<C: Coder>(mut coder: C, game: &mut Game, start: VariantPosition, flags: u8) -> Option<C> {
    let given = game.plies.len() as u32;
    let last = LENGTH_ODDS.len() - 1;
    let class = coder.weighted((given as usize / 16).min(last), &LENGTH_ODDS, LENGTH_ODDS.iter().sum());
    let first = class as u32 * 16;
    let length = first + coder.choose(given.saturating_sub(first), if class == last { MAX_PLIES - first } else { 16 });
    let marker = game.marker.number();
    let halves = MARKER_ODDS.len();
    game.marker = TerminationMarker::ALL[match coder.weighted(
        if marker < halves { marker } else { 0 },
        &MARKER_ODDS,
        MARKER_ODDS.iter().sum(),
    ) {
        0 => halves + coder.choose(marker.saturating_sub(halves) as u32, 2) as usize,
        marker => marker,
    }];
    game.plies.resize(length as usize, Ply::PENDING);

    let mut walker = Walker::new(start, Hints::default());
    let mut stream = Stream::<Model, C>::new(coder);
    for ply in &mut game.plies {
        if flags & NULL_MOVES != 0 && stream.coder.bit(ply.played.is_none(), NULL_MOVE_ODDS) {
            *ply = Ply::default();
        }
        stream.advance(&mut walker, std::slice::from_mut(ply), true)?;
    }
    Some(stream.coder)
}

impl Game {
    /// The start position, the mainline and the result in a few bytes: about 25 for an online game.
    /// Tags and comments are left out, and there is no checksum.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the start position could not be read, and [`Error::Refused`] past
    /// 32767 plies.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let mut start =
            self.start().map_err(|_| Error::Invalid("the game's start position could not be read".to_owned()))?;
        let mut bytes = vec![CODEC_ID << 2 | if self.moves().any(|played| played.is_none()) { NULL_MOVES } else { 0 }];
        let mode = start.castles().mode();
        if start != VariantPosition::default() || start.fullmoves().get() > 1 || mode.is_chess960() {
            let position = pack_position(&start)?;
            let flag = if unpack_position(&position)?.castles().mode() == mode { 0 } else { CHESS960 };
            start = unpack_start(&position, flag)?;
            bytes[0] |= OWN_START;
            bytes.push(position.len() as u8 | flag);
            bytes.extend(position);
        }
        let marker = TerminationMarker::Given(self.outcome());
        let coder = RangeEncoder::default();
        let mut game = Self { plies: self.plies.clone(), marker, ..Self::default() };
        let coded = (game.plies.len() < MAX_PLIES as usize).then(|| code(coder, &mut game, start, bytes[0])).flatten();
        let coder = coded.ok_or_else(|| Error::Refused(format!("a packed game has fewer than {MAX_PLIES} plies")))?;
        bytes.extend(coder.finish());
        Ok(bytes)
    }

    /// The inverse of [`Self::pack`]. The game has tags only if its start needs them.
    ///
    /// # Errors
    /// [`Error::Newer`] or [`Error::Damaged`]. Bytes that were changed may give another legal game.
    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::damaged("this is not a packed game or token");
        let (&first, mut rest) = bytes.split_first().ok_or_else(damaged)?;
        match first >> 2 {
            CODEC_ID => {}
            id if (CODEC_ID..=LAST_CODEC_ID).contains(&id) => return Err(Error::Newer(format!("move codec {id}"))),
            _ => return Err(damaged()),
        }
        let mut game = Self::default();
        let mut start = VariantPosition::default();
        if first & OWN_START != 0 {
            let &length = rest.split_off_first().ok_or_else(damaged)?;
            start = unpack_start(rest.split_off(..usize::from(length & !CHESS960)).ok_or_else(damaged)?, length)?;
            match (start.variant(), start.castles().mode()) {
                (Variant::Chess, CastlingMode::Standard) => {}
                (Variant::Chess, CastlingMode::Chess960) => game.push_tag(b"Variant", b"Chess960"),
                rules::GIVEAWAY => game.push_tag(b"Variant", b"Giveaway"),
                (variant, _) => game.push_tag(b"Variant", variant.to_string().as_bytes()),
            }
            game.push_tag(b"SetUp", b"1");
            game.push_tag(b"FEN", Fen::from_position(&start, EnPassantMode::Legal).to_string().as_bytes());
            game.start = if rules::is_giveaway(&start) { Start::new(Ok(start)) } else { game.tagged_start() };
            start = game.start().map_err(|_| damaged())?;
        }
        code(RangeDecoder::new(rest), &mut game, start, first).ok_or_else(damaged)?;
        if game.marker == TerminationMarker::Given(GameResult::BothLose) {
            // Without the tag, `0-0` would read as castling.
            game.push_tag(b"Result", b"0-0");
        }
        Ok(game)
    }
}
