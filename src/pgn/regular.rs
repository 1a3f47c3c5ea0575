//! Reads a well-formed game with pgn-reader.
//!
//! That library skips what it does not know without a word, so its reading counts only when the
//! game, written out again, is the input byte for byte. `reader` checks that.

use std::io::{self, Read};
use std::ops::ControlFlow;

use pgn_reader::{Nag, Outcome, RawComment, RawTag, SanPlus, Skip, Visitor};
use shakmaty::attacks::pawn_attacks;
use shakmaty::san::San;
use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, Chess, KnownOutcome, Move, Position, Rank, Role};

use super::builder::Builder;
use crate::game::{AnnotationKind, Game, GameResult, MAX_ITEMS, Span, TerminationMarker};
use crate::rules::{keeps_king_safe, reach};

/// The game that `text` starts with, if nothing in it calls for the lenient reader.
pub(super) fn read(text: &[u8]) -> Option<Game> {
    // A move or an annotation takes at least a byte, so a game within `MAX_ITEMS` bytes cannot exceed `MAX_ITEMS`
    // items.
    let text = &text[..text.len().min(MAX_ITEMS)];
    let mut visitor = Regular { builder: Builder::new(), comment: None };
    pgn_reader::Reader::new(ShortReader(text)).read_game(&mut visitor).ok()??.then(|| visitor.builder.finish())
}

/// Gives pgn-reader a little at a time. It would copy 16 KiB for every game otherwise.
struct ShortReader<'a>(&'a [u8]);

impl Read for ShortReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1024);
        self.0.read(&mut buffer[..length])
    }
}

struct Regular {
    builder: Builder,
    /// While pgn-reader delivers a comment in parts, the offset in `game.bytes` where it starts.
    comment: Option<usize>,
}

fn go_on(success: Option<()>) -> ControlFlow<bool> {
    success.map_or(ControlFlow::Break(false), ControlFlow::Continue)
}

/// A fast path from SAN to a move, without a list of candidates. It covers most moves: a legal one that only one piece
/// could make, other than castling, promotion or en passant. The capture sign is not checked here, since a wrong one
/// shows when the game is written again.
#[inline]
fn plain_move(position: &Chess, san: San) -> Option<Move> {
    let San::Normal { role, file, rank, to, promotion: None, .. } = san else { return None };
    let board = position.board();
    let mover = position.turn();
    let capture = board.role_at(to);
    let origins = if role != Role::Pawn {
        reach(to, role, board.occupied())
    } else if capture.is_some() {
        pawn_attacks(!mover, to) & !Bitboard::BACKRANKS & Bitboard::from(file?)
    } else {
        let back = |squares: Bitboard| squares.shift(mover.fold_wb(-8, 8));
        let one = back(to.into());
        one | back(one & !board.occupied()) & mover.relative_rank(Rank::Second)
    };
    let named = file.map_or(Bitboard::FULL, Bitboard::from) & rank.map_or(Bitboard::FULL, Bitboard::from);
    let from = (origins & named & position.our(role)).single_square()?;
    let must_promote = (role == Role::Pawn) & Bitboard::BACKRANKS.contains(to);
    let legal = !must_promote & !position.us().contains(to) & keeps_king_safe(board, mover, from, to);
    legal.then_some(Move::Normal { role, from, capture, to, promotion: None })
}

impl Visitor for Regular {
    type Tags = ();
    type Movetext = ();
    type Output = bool;

    fn begin_tags(&mut self) -> ControlFlow<bool> {
        ControlFlow::Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<bool> {
        self.builder.game.push_tag(name, value.as_bytes());
        // pgn-reader accepts tag names that the lenient reader does not. It also lets a value hold a lone CR, or a line
        // feed after a backslash, while the codecs' columns rely on a tag keeping to one line.
        let is_name = name.first().is_some_and(u8::is_ascii_alphabetic)
            && name.len() < 100
            && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        go_on((is_name && memchr::memchr2(b'\n', b'\r', value.as_bytes()).is_none()).then_some(()))
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<bool> {
        go_on(self.builder.begin_moves().ok())
    }

    #[inline]
    fn san(&mut self, (): &mut (), SanPlus { san, .. }: SanPlus) -> ControlFlow<bool> {
        let played = match (&self.builder.cursor.now, san) {
            (_, San::Null) => Ok(None),
            (VariantPosition::Chess(position), _) => {
                plain_move(position, san).map_or_else(|| san.to_move(position), Ok).map(Some)
            }
            (position, _) => san.to_move(position).map(Some),
        };
        go_on(played.ok().and_then(|played| self.builder.play(played)))
    }

    fn nag(&mut self, (): &mut (), nag: Nag) -> ControlFlow<bool> {
        self.builder.game.push_annotation(AnnotationKind::Nag(nag.0));
        ControlFlow::Continue(())
    }

    fn partial_comment(&mut self, (): &mut (), part: RawComment<'_>) -> ControlFlow<bool> {
        let bytes = &mut self.builder.game.bytes;
        self.comment.get_or_insert(bytes.len());
        bytes.extend_from_slice(part.as_bytes());
        // Leave the game to the lenient reader if the comment has a line break, which may be wrapping, or `"]`, the end
        // of a tag. Either may also show that the comment was never closed.
        let text = part.as_bytes();
        go_on(
            memchr::memchr3_iter(b'\n', b'\r', b'"', text)
                .all(|at| text[at] == b'"' && text.get(at + 1) != Some(&b']'))
                .then_some(()),
        )
    }

    fn comment(&mut self, movetext: &mut (), last_part: RawComment<'_>) -> ControlFlow<bool> {
        self.partial_comment(movetext, last_part)?;
        let game = &mut self.builder.game;
        game.push_annotation(AnnotationKind::Comment(Span::since(
            self.comment.take().unwrap_or_default(),
            &game.bytes,
        )));
        ControlFlow::Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<bool, Skip> {
        go_on(self.builder.open()).map_continue(|()| Skip(false))
    }

    fn end_variation(&mut self, (): &mut ()) -> ControlFlow<bool> {
        go_on(self.builder.close())
    }

    fn outcome(&mut self, (): &mut (), outcome: Outcome) -> ControlFlow<bool> {
        self.builder.game.marker = TerminationMarker::Given(match outcome {
            Outcome::Known(KnownOutcome::Decisive { winner }) => {
                winner.fold_wb(GameResult::WhiteWins, GameResult::BlackWins)
            }
            Outcome::Known(KnownOutcome::Draw) => GameResult::Draw,
            Outcome::Unknown => GameResult::Unfinished,
        });
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, (): ()) -> bool {
        self.builder.game.marker != TerminationMarker::Missing && self.builder.cursor.depth() == 0
    }
}
