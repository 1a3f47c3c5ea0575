//! Writes the text of a game that has a [spelling](crate::codec::columnar::layout::spelling).

use shakmaty::Color;

use crate::bytes::text_output::{Out, SLACK};
use crate::codec::columnar::columns::decode::{ENDINGS, ORDERS};
use crate::codec::columnar::contents::Contents;
use crate::codec::columnar::layout::exceptions::{LINES, PATTERNS};
use crate::codec::columnar::layout::spelling::{self, BEFORE_MOVES, FIRST_BLANK, ItemKey, LINE_END, Spellings};
use crate::codec::columnar::suffixes::decode::Values;
use crate::lanes::mainline::Mainline;
use crate::lanes::step::Step;
use crate::pgn::quick::style::{BEFORE_RESULT, BEFORE_SUFFIX, Style};

/// The patterns of a game's items, one after another.
struct Patterns<'a> {
    spellings: &'a Spellings,
    spelling: u8,
    item: u32,
    exceptions: &'a [[u32; 2]],
}

impl<'a> Patterns<'a> {
    fn next(&mut self, key: ItemKey) -> Option<&'a [u8]> {
        let number = match self.exceptions {
            [[item, number], later @ ..] if *item == self.item => {
                self.exceptions = later;
                *number
            }
            _ => self.spellings.number(self.spelling, key)?,
        };
        self.item += 1;
        self.spellings.pattern(number)
    }
}

/// Writes a pattern. `fill` writes what each placeholder stands for, given the placeholder's number from 0.
fn write_pattern(pattern: &[u8], out: &mut Out, mut fill: impl FnMut(u8, &mut Out)) {
    for &byte in pattern {
        match byte.wrapping_sub(FIRST_BLANK) {
            blank @ 0..3 => fill(blank, out),
            _ => out.put([byte], 1),
        }
    }
}

pub(crate) struct SpelledGame<'a, 'b> {
    pub(crate) contents: &'a Contents<'a>,
    pub(crate) line: &'b Mainline,
    pub(crate) steps: &'b [Step],
    pub(crate) style: Style,
}

impl<'a> SpelledGame<'a, '_> {
    /// Writes the game's text. `names` are the tag names, indexed by the bytes of a tag order. `flat` is a scratch
    /// buffer for the movetext before it is broken into lines.
    pub(crate) fn write(&self, names: &[Vec<u8>], flat: &mut Vec<u8>, out: &mut Out) -> Option<()> {
        let contents = self.contents;
        let game = self.line.index;
        let columns = &contents.columns.all;
        let exceptions = contents.exceptions.0[PATTERNS].of(game);
        let mut patterns =
            Patterns { spellings: &contents.spellings, spelling: self.style.spelling?, item: 0, exceptions };
        let line_end = patterns.next(LINE_END)?;
        let order =
            columns[ORDERS].templates.plain(columns[ORDERS].template(game)).filter(|order| order.len() < 256)?;
        let mut written_tags = 0;
        for &place in order {
            let column = columns.get(usize::from(place / 2))?;
            let side = usize::from(place % 2);
            if column.template(column.slot(game, side)) != u32::MAX {
                write_pattern(patterns.next(spelling::tag_key(written_tags))?, out, |blank, out| match blank {
                    0 => out.text(&names[usize::from(place)]),
                    _ => contents.write_value(column, game, side, Some(&self.line.position), out),
                });
                out.since(0)?;
                written_tags += 1;
            }
        }
        out.text(patterns.next(BEFORE_MOVES)?);

        // The movetext cannot be longer than the room that is left in `out`.
        flat.resize(flat.len().max(out.bytes.len().saturating_sub(out.at) + 2 * SLACK), 0);
        let mut moves = Out { bytes: flat, at: 0 };
        self.write_moves(&mut patterns, &mut moves)?;
        let ending = columns[ENDINGS].templates.plain(columns[ENDINGS].template(game))?;
        let (result, tail) = ending.split_at(ending.trim_ascii_end().len());
        moves.put([BEFORE_RESULT], result.starts_with(b" ").into());
        moves.text(result.strip_prefix(b" ").unwrap_or(result));
        let length = moves.since(0)?.len();
        self.style.wrap.write_lines(flat, length, line_end, contents.exceptions.0[LINES].of(game), out);
        out.text(tail);
        Some(())
    }

    fn write_moves(&self, patterns: &mut Patterns<'a>, out: &mut Out) -> Option<()> {
        let comments = &self.contents.comments;
        let mut values = Values::default();
        comments.values(self.line.index, &mut values);
        let first_ply = self.style.first_ply(self.line);
        let runs = comments.runs.of(self.line.index).iter();
        for (place, id) in runs.flat_map(|run| std::iter::repeat_n(run.id, run.length as usize)).enumerate() {
            let start = out.at;
            values.write(&comments.templates, comments.templates.parts(id / 2), out);
            let mover = Color::from_white((first_ply + place).is_multiple_of(2));
            let suffix = out.since(start)?;
            let key = spelling::lead_key(mover, id % 2 == 1, suffix, place == 0);
            if suffix.starts_with(b" ") {
                out.bytes[start] = BEFORE_SUFFIX;
            }
            let Some(&step) = self.steps.get(place) else { break };
            write_pattern(patterns.next(key)?, out, |_, out| out.number(((first_ply + place) / 2 + 1) as u64, 1));
            let [file, rank, target @ ..] = spelling::squares_of(step);
            match patterns.next(spelling::move_key(mover, step))? {
                [] => step.write(b'O', out),
                pattern => write_pattern(pattern, out, |blank, out| match blank {
                    0 => out.put([file], 1),
                    1 => out.put([rank], 1),
                    _ => out.put(target, 2),
                }),
            }
        }
        Some(())
    }
}
