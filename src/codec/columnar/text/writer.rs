//! Writes a game's exact text from the columns.

use super::suffix_cache::RecentSuffixes;
use super::write_spelled::SpelledGame;
use crate::bytes::text_output::{Out, SLACK};
use crate::codec::columnar::columns::decode::{Column, ENDINGS, ORDERS};
use crate::codec::columnar::contents::Contents;
use crate::codec::columnar::layout::exceptions::{LINES, MARKS};
use crate::codec::columnar::suffixes::decode::Values;
use crate::codec::columnar::templates::template::Part;
use crate::lanes::mainline::Mainline;
use crate::lanes::step::Step;
use crate::pgn::quick::scanner::DOTTED;
use crate::pgn::quick::style::{AFTER_NUMBER, BEFORE_BLACK, BEFORE_PAIR, BEFORE_RESULT, BEFORE_SUFFIX, NUMBERS, Style};

pub(crate) struct Writer<'a> {
    contents: &'a Contents<'a>,
    /// For each side of each column: `[Name "` with zeros after it, and its length.
    openings: Vec<(Vec<u8>, usize)>,
    values: Values<'a>,
    /// A game's moves before they are broken into lines.
    flat: Vec<u8>,
    /// For each way to write move numbers, a table by ply of what stands before the move. It is filled on first use.
    numbers: [Vec<Lead>; 16],
    /// For each side of each column, its tag's name.
    names: Vec<Vec<u8>>,
    recent: RecentSuffixes,
}

/// What stands before a move: a blank and the move number. Byte 16 is the length to write if Black's moves have no
/// numbers, and byte 17 the length if they have.
type Lead = [u8; 18];

/// Builds the `Lead` of every ply for a style. With `has_codes`, each blank at which a line may break is written as the
/// code of its kind, such as `BEFORE_PAIR`.
fn leads(has_codes: bool, Style { spaced_numbers, lacks_numbers, .. }: Style) -> Vec<Lead> {
    let blank = |code: u8| if has_codes { code } else { b' ' };
    let lead = |ply: usize| {
        let mut lead = [blank(AFTER_NUMBER); 18];
        let side = ply % 2;
        let number = DOTTED[(ply / 2 + 1) % NUMBERS].to_le_bytes();
        let end = 1 + usize::from(number[7]);
        lead[0] = blank([BEFORE_PAIR, BEFORE_BLACK][side]);
        lead[1..end].copy_from_slice(&number[..end - 1]);
        lead[end..end + 2 * side].fill(b'.');
        lead[17] = (end + 2 * side) as u8 + u8::from(spaced_numbers[side]);
        lead[17] = if lacks_numbers && side == 0 { 1 } else { lead[17] };
        lead[16] = [lead[17], 1][side];
        lead
    };
    (0..2 * NUMBERS).map(lead).collect()
}

/// The moves of a run, each of which comes after a suffix of the same template.
struct Moves<'a> {
    steps: &'a [Step],
    leads: &'a [Lead],
    /// Whether the run also covers the suffix after the game's last move.
    ends_game: bool,
    /// Whether Black's moves have a number.
    is_numbered: bool,
    /// Whether the suffix starts with a blank that is to be written as `BEFORE_SUFFIX`.
    has_code: bool,
    /// Where the game's moves start in the output. No blank stands there.
    start: usize,
    /// The letter of castling: `O` or `0`.
    letter: u8,
}

impl Moves<'_> {
    #[inline(always)]
    fn write(&self, out: &mut Out, mut write_suffix: impl FnMut(&mut Out)) {
        for (step, lead) in self.steps.iter().zip(self.leads) {
            self.write_suffix(out, &mut write_suffix);
            let skipped = usize::from(out.at == self.start);
            let length = usize::from(lead[16 + usize::from(self.is_numbered)]).wrapping_sub(skipped) % 16;
            out.start_of::<16>(&lead[skipped..], length);
            step.write(self.letter, out);
        }
        if self.ends_game {
            self.write_suffix(out, &mut write_suffix);
        }
    }

    #[inline(always)]
    fn write_suffix(&self, out: &mut Out, write: &mut impl FnMut(&mut Out)) {
        let at = out.at;
        write(out);
        if self.has_code
            && let Some(first) = out.bytes.get_mut(at)
        {
            *first = BEFORE_SUFFIX;
        }
    }
}

impl<'a> Writer<'a> {
    /// [`Contents::decode_text`] must have been called on `contents`.
    pub(crate) fn new(contents: &'a Contents<'a>) -> Self {
        let opening = |name: &Vec<u8>| ([b"[", &name[..], b" \"", &[0; SLACK]].concat(), name.len() + 3);
        let both_sides = |column: &Column| column.tag_names().into_iter().cycle().take(2);
        let names: Vec<_> = contents.columns.all.iter().flat_map(both_sides).collect();
        Self {
            contents,
            openings: names.iter().map(opening).collect(),
            names,
            values: Values::default(),
            flat: Vec::new(),
            numbers: Default::default(),
            recent: RecentSuffixes::new(contents.block.games),
        }
    }

    /// Writes one game's text. `steps` are the decoded moves of `line`, which must be at its final position.
    #[inline]
    pub(crate) fn write(&mut self, line: &Mainline, steps: &mut [Step], out: &mut Out) -> Option<()> {
        let contents = self.contents;
        let game = line.index;
        let style = contents.style(game);
        let columns = &contents.columns.all;
        if style.spelling.is_some() {
            return SpelledGame { contents, line, steps, style }.write(&self.names, &mut self.flat, out);
        }
        let closing = if style.has_returns { (*b"\"]\r\n", 4) } else { (*b"\"]\n ", 3) };
        for &place in
            columns[ORDERS].templates.plain(columns[ORDERS].template(game)).filter(|order| order.len() < 256)?
        {
            let column = columns.get(usize::from(place / 2))?;
            let side = usize::from(place % 2);
            if column.template(column.slot(game, side)) != u32::MAX {
                let (opening, length) = &self.openings[usize::from(place)];
                out.start_of::<32>(opening, *length);
                contents.write_value(column, game, side, Some(&line.position), out);
                out.put(closing.0, closing.1);
            }
        }
        out.put(
            if style.has_returns { *b"\r\n\r\n\r\n" } else { [b'\n'; 6] },
            usize::from(style.blank_lines) * style.newline().len(),
        );
        for &[ply, marks] in contents.exceptions.0[MARKS].of(game) {
            steps.get_mut(ply as usize).map(|step| *step = step.with_marks(marks))?;
        }
        let ending = columns[ENDINGS].templates.plain(columns[ENDINGS].template(game))?;
        let lines = contents.exceptions.0[LINES].of(game);
        if style.wrap.width == 0 && lines.is_empty() {
            self.write_moves::<false>(line, steps, style, out);
            out.text(ending);
            return Some(());
        }
        let result = ending.trim_ascii_end();
        let mut flat = std::mem::take(&mut self.flat);
        // The room grows until the game fits, but not beyond what its block can hold.
        let length = loop {
            let mut flat_out = Out { bytes: &mut flat, at: 0 };
            self.write_moves::<true>(line, steps, style, &mut flat_out);
            flat_out.put([BEFORE_RESULT], result.starts_with(b" ").into());
            flat_out.text(result.strip_prefix(b" ").unwrap_or(result));
            let length = Some(flat_out.at).filter(|&length| length <= contents.block.text_bytes)?;
            if flat_out.since(0).is_some() {
                break length;
            }
            flat = vec![0; 2 * length + 4 * SLACK];
        };
        style.wrap.write_lines(&flat, length, style.line_end(), lines, out);
        out.text(&ending[result.len()..]);
        self.flat = flat;
        Some(())
    }

    /// Writes the moves with their numbers and suffixes on one line. With `CODES`, each blank at which a line may break
    /// is written as the code of its kind.
    #[inline(always)]
    fn write_moves<const CODES: bool>(&mut self, line: &Mainline, mut steps: &[Step], style: Style, out: &mut Out) {
        let comments = &self.contents.comments;
        let [white, black] = style.spaced_numbers.map(usize::from);
        let numbers =
            &mut self.numbers[8 * usize::from(style.lacks_numbers) + 4 * usize::from(CODES) + 2 * white + black];
        if numbers.is_empty() {
            *numbers = leads(CODES, style);
        }
        comments.values(line.index, &mut self.values);
        let mut ply = style.first_ply(line);
        let templates = &comments.templates;
        let start = out.at;
        let letter = style.castling_letter();
        let mut own = Out { bytes: &mut *out.bytes, at: out.at };
        for run in comments.runs.of(line.index) {
            let parts = templates.parts(run.id / 2);
            let is_numbered = run.id % 2 == 1;
            let has_code = CODES && parts.first().is_some_and(|first| templates.literal(first).starts_with(b" "));
            let leads = numbers.get(ply..).unwrap_or_default();
            let places = run.length as usize;
            let steps = steps.split_off(..places.min(steps.len()).min(leads.len())).unwrap_or_default();
            ply += steps.len();
            let moves = Moves { steps, leads, ends_game: steps.len() < places, is_numbered, has_code, start, letter };
            // The most common templates get a loop of their own.
            match *parts {
                [only] if only.literal.len() == 0 => moves.write(&mut own, |_| ()),
                [Part { field: Some(field), .. }, _] if field.is_number() => {
                    let mut values = self.values.numbers(field.series, run.length).iter();
                    moves.write(
                        &mut own,
                        #[inline(always)]
                        |out| self.recent.write(templates, run.id / 2, values.next().copied().unwrap_or(0), out),
                    );
                }
                _ => moves.write(
                    &mut own,
                    #[inline(always)]
                    |out| self.values.write(templates, parts, out),
                ),
            }
        }
        out.at = own.at;
    }
}
