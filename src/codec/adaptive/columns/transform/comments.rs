//! Takes comments apart into templates, numbers and the moves that they quote.

use rustc_hash::FxHashMap;
use shakmaty::variant::VariantPosition;

use crate::codec::adaptive::columns::annotations::{FROM_BEFORE, IN_UCI, ParsedComments, Templates, write_quoted};
use crate::codec::adaptive::columns::field::{Kind, SpeltNumber};
use crate::codec::adaptive::columns::template::Split;
use crate::game::{AnnotationKind, Cursor, Game, Item, Ply, Span};
use crate::pgn::Written;

/// What engines write before a line of moves.
const LINE_LABELS: [&[u8]; 6] = [b"pv=", b"pd=", b"pv=\"", b"pv ", b"PV: ", b"PV="];
/// What Lichess's analysis writes after a better move.
const ADVICE: &[u8] = b" was best";
/// A template that is used less often than this is prose, whose numbers belong in the text.
const LEAST_USES: u32 = 3;
/// Longer comments are prose.
const LONGEST_TEMPLATED: usize = 4096;

#[derive(Default)]
pub(crate) struct CommentParser {
    store: Vec<u8>,
    spans: Vec<Span>,
    uses: Vec<u32>,
    numbers: FxHashMap<Vec<u8>, u32>,
    last: u32,
}

impl CommentParser {
    fn number(&mut self, template: &[u8]) -> u32 {
        if self.spans.get(self.last as usize).is_none_or(|last| last.of(&self.store) != template) {
            self.last = self.numbers.get(template).copied().unwrap_or_else(|| {
                self.numbers.insert(template.to_vec(), self.spans.len() as u32);
                self.spans.push(Span::push(&mut self.store, template));
                self.uses.push(0);
                self.spans.len() as u32 - 1
            });
        }
        self.uses[self.last as usize] += 1;
        self.last
    }

    /// Takes apart the comments of all of a block's games.
    pub(crate) fn parse<'a>(games: impl Iterator<Item = &'a Game> + Clone) -> (Templates, Vec<ParsedComments>) {
        let mut templates = Self::default();
        let mut split = Split::default();
        let mut all_parsed: Vec<ParsedComments> =
            games.clone().map(|game| templates.parse_game(game, &mut split, |_| true)).collect();
        let uses = templates.uses.clone();
        for (game, parsed) in games.zip(&mut all_parsed) {
            let recurs = |comment: usize| uses[parsed.comments[comment].0 as usize] >= LEAST_USES;
            if !(0..parsed.comments.len()).all(recurs) {
                *parsed = templates.parse_game(game, &mut split, recurs);
            }
        }
        (Templates { store: templates.store, spans: templates.spans }, all_parsed)
    }

    fn parse_game(&mut self, game: &Game, split: &mut Split, all_numbers: impl Fn(usize) -> bool) -> ParsedComments {
        let mut parsed = ParsedComments::default();
        if game.annotations.is_empty() {
            return parsed;
        }
        let quotes_moves =
            [&b"pv"[..], b"PV", ADVICE].iter().any(|label| memchr::memmem::find(&game.bytes, label).is_some());
        let mut cursor = game.start().ok().filter(|_| quotes_moves).map(Cursor::new);
        for item in game.items() {
            match (item, &mut cursor) {
                (Item::Annotation(AnnotationKind::Comment(text) | AnnotationKind::LineComment(text)), cursor) => {
                    let text = game.text(text);
                    let all_numbers = text.len() <= LONGEST_TEMPLATED && all_numbers(parsed.comments.len());
                    let may_start = |byte: u8| {
                        byte.is_ascii_digit()
                            || b"+-#M".contains(&byte)
                            || cursor.is_some() && byte.is_ascii_alphabetic()
                    };
                    split.set(text, may_start, |at| {
                        let line =
                            || find_line(text, at, cursor.as_ref()?, &mut parsed.lines).map(|line| (Kind::Line, line));
                        find_number(text, at, all_numbers)
                            .or_else(line)
                            .inspect(|&(kind, (field, _))| parsed.fields.push((kind, field)))
                    });
                    parsed.comments.push((self.number(&split.template), split.fields.len() as u32));
                }
                (Item::Mainline(ply) | Item::Annotation(AnnotationKind::Move(ply)), Some(cursor)) => {
                    _ = Ply::play_unmarked(cursor.step(), ply.played)
                }
                (Item::Annotation(AnnotationKind::Open), Some(cursor)) => _ = cursor.open(),
                (Item::Annotation(AnnotationKind::Close), Some(cursor)) => _ = cursor.close(),
                _ => {}
            }
        }
        parsed
    }
}

/// Parses the number at offset `at`, and gives its kind and length. Unless `all_numbers` is set, only a number after a
/// label such as `[%clk` counts.
#[inline]
fn find_number(text: &[u8], at: usize, all_numbers: bool) -> Option<(Kind, (SpeltNumber, usize))> {
    let (before, rest) = text.split_at(at);
    let read = |kind: Kind| Some(kind).zip(kind.read(rest));
    let label = before.trim_ascii_end();
    if label.ends_with(b"%clk") {
        read(Kind::Clock)
    } else if label.ends_with(b"%eval") || label.ends_with(b"wv=") {
        read(Kind::Score)
    } else if !label.ends_with(b"%emt") && (!all_numbers || !may_start_number(text, at)) {
        None
    } else {
        // An engine's score comes before a slash and its depth.
        let score =
            read(Kind::Score).filter(|(_, (score, length))| score.form >= 4 && rest.get(*length) == Some(&b'/'));
        score.or_else(|| {
            [Kind::Time, Kind::Thousandths, Kind::Hundredths, Kind::Tenths, Kind::Whole].into_iter().find_map(read)
        })
    }
}

/// A number does not start inside a word, but a signed one may follow another, as in `+1-2`.
#[inline]
fn may_start_number(text: &[u8], at: usize) -> bool {
    text[..at]
        .last()
        .is_none_or(|last| !last.is_ascii_alphanumeric() || last.is_ascii_digit() && b"+-".contains(&text[at]))
}

/// The longest line of legal, regularly written moves at `at`. Its moves are added to `lines`.
fn find_line(
    text: &[u8],
    at: usize,
    cursor: &Cursor<VariantPosition>,
    lines: &mut Vec<Ply>,
) -> Option<(SpeltNumber, usize)> {
    let (before, rest) = text.split_at(at);
    let is_advice = || {
        before.ends_with(b". ")
            && rest.iter().take(8).position(|&byte| byte == b' ').is_some_and(|end| rest[end..].starts_with(ADVICE))
    };
    (LINE_LABELS.iter().any(|label| before.ends_with(label)) || is_advice()).then_some(())?;
    let notation = if matches!(text[at..], [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', ..]) { IN_UCI } else { 0 };
    let starts = cursor.before.iter().map(|before| (before, FROM_BEFORE)).chain([(&cursor.now, 0)]);
    let read = |(start, origin): (&VariantPosition, u8)| {
        let mut position = start.clone();
        let mut plies = Vec::new();
        let mut end = at;
        let mut written = Vec::new();
        let mut rest = Some(&text[at..]);
        while let Some(here) = rest
            && let Some(Ok(played @ Some(_))) = Written::parse(here).map(|(written, _)| written.resolve(&position))
            && let Some(ply) = Ply::play(&mut position, played)
        {
            written.clear();
            write_quoted(ply, notation, &mut written);
            let Some(after) = here.strip_prefix(written.as_slice()) else { break };
            plies.push(ply);
            end = text.len() - after.len();
            rest = after.strip_prefix(b" ");
        }
        (plies, origin | notation, end)
    };
    let (plies, form, end) = starts
        .map(read)
        .min_by_key(|(plies, ..)| std::cmp::Reverse(plies.len()))
        .filter(|(plies, ..)| !plies.is_empty())?;
    lines.extend_from_slice(&plies);
    Some((SpeltNumber { value: plies.len() as i64, form }, end - at))
}
