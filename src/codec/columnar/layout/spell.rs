//! Takes apart a game that only the general reader understands, into the items of a [spelling](super::spelling) and
//! the suffixes between them.

use std::ops::Range;

use memchr::memmem;
use shakmaty::Color;

use super::encode_spellings::{Item, NewPatterns, Votes};
use super::fit_wrap;
use super::spelling::{self, BEFORE_MOVES, FIRST_BLANK, LINE_END};
use crate::bytes::text_output::{Out, SLACK};
use crate::game::Span;
use crate::lanes::step::Step;
use crate::pgn::quick::style::{AFTER_NUMBER, BEFORE_BLACK, BEFORE_PAIR, BEFORE_RESULT, BEFORE_SUFFIX, Wrap};
use crate::pgn::{Reading, TagPlace};

/// A game's text, with what the general reader has found in it.
pub(crate) struct GameToSpell<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) reading: &'a Reading,
    pub(crate) tags: &'a [TagPlace],
    /// The first moves of the mainline. Any others stay in the last suffix.
    pub(crate) steps: &'a [Step],
    /// How many plies the start's move number implies.
    pub(crate) first_ply: usize,
}

#[derive(Default)]
pub(crate) struct Spelled {
    pub(crate) items: Vec<Item>,
    /// The suffixes, as spans of `bytes`. One that comes before a move of Black's says whether that move has a number.
    suffixes: Vec<(Span, Option<bool>)>,
    ending: Span,
    bytes: Vec<u8>,
    pub(crate) counts_from_one: bool,
    pub(crate) wrap: Wrap,
    pub(crate) line_exceptions: Vec<[u32; 2]>,
}

impl Spelled {
    pub(crate) fn suffixes(&self) -> impl Iterator<Item = (&[u8], Option<bool>)> {
        self.suffixes.iter().map(|&(text, is_numbered)| (text.of(&self.bytes), is_numbered))
    }

    pub(crate) fn ending(&self) -> &[u8] {
        self.ending.of(&self.bytes)
    }
}

/// The moves of a game on one line, as they are being put together.
struct Flat<'a> {
    /// The line end to replace by a blank. Empty if line ends stay in the text.
    line_end: &'a [u8],
    /// The text so far, with the blanks at which a line may break as the codes of their kinds.
    coded: Vec<u8>,
    breaks: Vec<usize>,
}

impl Flat<'_> {
    /// Adds some text with a blank for each line end, and gives where it stands.
    fn add(&mut self, mut text: &[u8]) -> Range<usize> {
        let start = self.coded.len();
        while let Some(end) = memmem::find(text, self.line_end).filter(|_| !self.line_end.is_empty()) {
            self.coded.extend_from_slice(&text[..end]);
            self.breaks.push(self.coded.len());
            self.coded.push(b' ');
            text = &text[end + self.line_end.len()..];
        }
        self.coded.extend_from_slice(text);
        start..self.coded.len()
    }

    /// As [`Self::add`], for a suffix or a result. Its text goes to `bytes`, and a blank at its start becomes `code`.
    fn add_stored(&mut self, text: &[u8], code: u8, bytes: &mut Vec<u8>) -> Span {
        let place = self.add(text);
        let stored = Span::push(bytes, &self.coded[place.clone()]);
        if let [first @ b' ', ..] = &mut self.coded[place] {
            *first = code;
        }
        stored
    }
}

/// The first line end of `text`, with a blank before it if they all have one.
fn line_end(text: &[u8]) -> &[u8] {
    let Some(start) = memchr::memchr2(b'\r', b'\n', text) else { return &[] };
    let ends = [&b"\r\r\n"[..], b"\r\n", b"\n", b"\r"];
    let end = ends.into_iter().find(|end| text[start..].starts_with(end)).unwrap_or_default();
    let has_blanks = memmem::find_iter(text, end).all(|place| text[..place].ends_with(b" "));
    &text[start - usize::from(has_blanks)..start + end.len()]
}

/// The first run of digits in `text`.
fn digits(text: &[u8]) -> Option<Range<usize>> {
    let start = text.iter().position(u8::is_ascii_digit)?;
    Some(start..start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// Sets `pattern` to `word` with placeholders for the squares of `step`, or empties it if `word` is the move's SAN.
fn move_pattern(word: &[u8], step: Step, pattern: &mut Vec<u8>) {
    let mut san = Out { bytes: &mut [0; 2 * SLACK], at: 0 };
    step.write(b'O', &mut san);
    pattern.clear();
    if san.since(0) == Some(word) {
        return;
    }
    pattern.extend_from_slice(word);
    let [file, rank, target @ ..] = spelling::squares_of(step);
    let Some(mut end) = memmem::rfind(word, &target) else { return };
    pattern.splice(end..end + 2, [FIRST_BLANK + 2]);
    for (letter, blank) in [(rank, FIRST_BLANK + 1), (file, FIRST_BLANK)] {
        if let Some(place) = memchr::memrchr(letter, &word[..end]) {
            pattern[place] = blank;
            end = place;
        }
    }
}

impl GameToSpell<'_> {
    /// Takes the game apart, with its line breaks either given by a wrapping rule or kept in the patterns, whichever
    /// suits it. `wrap` is the rule of the last game that had several lines.
    pub(crate) fn spell(&self, patterns: &mut NewPatterns, wrap: Wrap) -> Spelled {
        let moves = self.text[self.first_of_moves()..].trim_ascii_end();
        let flattened = self.spell_with(line_end(moves), patterns, wrap);
        let has_wrapped_comments =
            flattened.suffixes().any(|(suffix, _)| suffix.len() > usize::from(flattened.wrap.width));
        if line_end(moves).is_empty()
            || flattened.line_exceptions.is_empty() && (flattened.wrap.width >= 40 || has_wrapped_comments)
        {
            return flattened;
        }
        // Where lines end at certain items, and not at a width, the line ends are better part of the patterns.
        let literal = self.spell_with(&[], patterns, Wrap::default());
        let mut votes = Votes::new();
        votes.add(&literal.items);
        let lines_within = |(suffix, _): (&[u8], _)| memmem::find_iter(suffix.trim_ascii(), line_end(moves)).count();
        let misses = votes.misses(&literal.items) + literal.suffixes().map(lines_within).sum::<usize>();
        if misses <= flattened.line_exceptions.len() { literal } else { flattened }
    }

    fn after_tags(&self) -> usize {
        self.tags.last().map_or(0, |last| last.whole.end)
    }

    fn first_of_moves(&self) -> usize {
        self.text.len() - self.text[self.after_tags()..].trim_ascii_start().len()
    }

    fn spell_with(&self, line_end: &[u8], patterns: &mut NewPatterns, wrap: Wrap) -> Spelled {
        let text = self.text;
        let mut spelled = Spelled { wrap, ..Spelled::default() };
        // If the moves have no line end to replace, the game's first line end stands in, so that games can share a
        // spelling.
        let usual_end = if line_end.is_empty() { self::line_end(text) } else { line_end };
        spelled.items.push((LINE_END, patterns.number(usual_end)));
        let mut at = 0;
        for (place, TagPlace { whole, name, value, .. }) in self.tags.iter().enumerate() {
            let [before, between, after] =
                [at..name.start, name.end..value.start, value.end..whole.end].map(|part| &text[part]);
            let pattern = [before, &[FIRST_BLANK], between, &[FIRST_BLANK + 1], after].concat();
            spelled.items.push((spelling::tag_key(place), patterns.number(&pattern)));
            at = whole.end;
        }
        spelled.items.push((BEFORE_MOVES, patterns.number(&text[at..self.first_of_moves()])));

        let mut flat = Flat { line_end, coded: Vec::new(), breaks: Vec::new() };
        at = self.spell_moves(&mut flat, patterns, &mut spelled);
        // The result, if there is one, is the last thing that the reader has found.
        let ends = &self.reading.ends[..self.reading.ends.len() - 1 - usize::from(self.reading.has_marker())];
        let last_suffix = at..ends.last().map_or(at, |&end| at.max(end as usize));
        let suffix = flat.add_stored(&text[last_suffix.clone()], BEFORE_SUFFIX, &mut spelled.bytes);
        spelled.suffixes.push((suffix, None));
        let result = text[last_suffix.end..].trim_ascii_end();
        spelled.ending.start = flat.add_stored(result, BEFORE_RESULT, &mut spelled.bytes).start;
        spelled.ending.end = Span::push(&mut spelled.bytes, &text[last_suffix.end + result.len()..]).end;

        if !flat.breaks.is_empty() {
            let starts = [0].into_iter().chain(flat.breaks.iter().map(|end| end + 1));
            let ends = flat.breaks.iter().copied().chain([flat.coded.len()]);
            let lengths: Vec<usize> = starts.zip(ends).map(|(start, end)| end - start).collect();
            spelled.line_exceptions = fit_wrap::fit(&mut spelled.wrap, &flat.coded, &lengths);
        } else if flat.coded.len() > wrap.width.into() {
            spelled.wrap = Wrap::default();
        }
        spelled
    }

    /// Adds each move with the suffix and the lead before it. Gives where the last one ends.
    fn spell_moves(&self, flat: &mut Flat, patterns: &mut NewPatterns, spelled: &mut Spelled) -> usize {
        let text = self.text;
        let ends = &self.reading.ends;
        let mut at = self.first_of_moves();
        let mut first_ply = self.first_ply;
        let mut pattern = Vec::new();
        for (place, (&step, &start)) in self.steps.iter().zip(&self.reading.move_starts).enumerate() {
            let own = ends.partition_point(|&end| end <= start);
            let lead_start = ends[..own].last().map_or(at, |&end| at.max(end as usize));
            let suffix = flat.add_stored(&text[at..lead_start], BEFORE_SUFFIX, &mut spelled.bytes);

            let lead = flat.add(&text[lead_start..start as usize]);
            let lead = &mut flat.coded[lead];
            let mover = Color::from_white((first_ply + place).is_multiple_of(2));
            for (offset, blank) in lead.iter_mut().enumerate().filter(|(_, byte)| **byte == b' ') {
                *blank = if offset == 0 { mover.fold_wb(BEFORE_PAIR, BEFORE_BLACK) } else { AFTER_NUMBER };
            }
            let number = digits(lead);
            if place == 0 && first_ply > 1 && number.clone().is_some_and(|number| lead[number] == *b"1") {
                spelled.counts_from_one = true;
                first_ply %= 2;
            }
            pattern.clear();
            pattern.extend_from_slice(lead);
            let mut buffer = itoa::Buffer::new();
            let right_number = buffer.format((first_ply + place) / 2 + 1).as_bytes();
            if let Some(number) = number.clone().filter(|number| lead[number.clone()] == *right_number) {
                pattern.splice(number, [FIRST_BLANK]);
            }
            let key = spelling::lead_key(mover, number.is_some(), suffix.of(&spelled.bytes), place == 0);
            spelled.suffixes.push((suffix, mover.is_black().then_some(number.is_some())));
            spelled.items.push((key, patterns.number(&pattern)));

            at = ends[own] as usize;
            let word = &text[start as usize..at];
            flat.coded.extend_from_slice(word);
            move_pattern(word, step, &mut pattern);
            spelled.items.push((spelling::move_key(mover, step), patterns.number(&pattern)));
        }
        at
    }
}
