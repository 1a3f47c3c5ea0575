//! Writes the values of a game's tags from their columns, and finds the start position that they give.

use shakmaty::Chess;

use super::columns::decode::Column;
use super::columns::final_position::final_position;
use super::contents::Contents;
use super::fault::{Decoded, Fault, Stream};
use super::templates::field::{Field, Kind};
use crate::bytes::text_output::{Out, SLACK};
use crate::lanes::mainline::Mainline;
use crate::pgn::quick::games::start_position;
use crate::pgn::quick::style::Origin;
use crate::rules::ChessPosition;

/// Writes a slot's template with its numbers. Any other field is left to `other`.
#[inline(always)]
fn write_slot(column: &Column, slot: usize, out: &mut Out, mut other: impl FnMut(Field, &mut Out)) {
    let mut numbers = 0;
    column.templates.write(
        column.templates.parts(column.template(slot)),
        out,
        #[inline(always)]
        |field, out| {
            if field.is_number() {
                field.write(column.number(numbers, slot), out);
                numbers += 1;
            } else {
                other(field, out);
            }
        },
    );
}

pub(super) fn bad_start() -> Fault {
    Stream::Column("FEN".to_owned()).fault("a game's start is no legal position")
}

impl Contents<'_> {
    #[inline(always)]
    pub(crate) fn write_value(
        &self,
        column: &Column,
        game: usize,
        side: usize,
        end: Option<&ChessPosition>,
        out: &mut Out,
    ) {
        write_slot(column, column.slot(game, side), out, |field, out| self.write_reference(field, game, end, out));
    }

    #[inline(never)]
    fn write_reference(&self, field: Field, game: usize, end: Option<&ChessPosition>, out: &mut Out) {
        match (field.kind, self.players, end) {
            (Kind::White | Kind::Black, Some(players), _) => {
                write_slot(
                    &self.columns.all[players],
                    2 * game + usize::from(field.kind == Kind::Black),
                    out,
                    |_, _| (),
                );
            }
            (Kind::Tag, ..) => {
                if let Some(column) = self.columns.all.get(usize::from(field.series)) {
                    write_slot(column, column.slot(game, 0), out, |_, _| ());
                }
            }
            (Kind::Position, _, Some(end)) => out.text(&final_position(end, field)),
            _ => {}
        }
    }

    /// The start position of a game whose style says that it is not the usual one. `None` if it is not valid.
    #[inline(never)]
    pub(crate) fn own_start(&self, game: usize, origin: Origin) -> Option<Chess> {
        /// No FEN of ordinary chess has this many bytes.
        const LONGEST: usize = 128;
        // The usual start is a guess at a lost one, which the checksum of the block's text must confirm.
        if self.has_lost_start(game) {
            return Some(Chess::default());
        }
        let mut out = Out { bytes: &mut [0; LONGEST + SLACK], at: 0 };
        if origin.has_fen {
            self.write_value(&self.columns.all[self.fens?], game, 0, None, &mut out);
        }

        start_position(origin, out.since(0)?)
    }

    #[inline]
    pub(crate) fn mainline(&self, index: usize) -> Decoded<Mainline> {
        let origin = self.style(index).origin;
        let position = if origin == Origin::default() {
            ChessPosition::usual()
        } else {
            ChessPosition::new(&self.own_start(index, origin).ok_or_else(bad_start)?)
        };
        Ok(Mainline {
            index,
            first_bit: self.first_bits[index],
            plies: self.plies[index] as usize,
            is_usual: origin == Origin::default(),
            position,
        })
    }
}
