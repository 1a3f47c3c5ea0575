//! Finds the style that leaves a game the fewest patches. This is the encoder's choice alone:
//! any style with its patches gives the right text.

use super::style::{Knob, SETTINGS, Style};
use super::{Layout, Patch, Writer};
use crate::game::{Game, Item, NoteKind, Span};

/// How many styles are kept for files that mix several.
const RECENT_STYLES: usize = 8;
/// A search writes a game some hundreds of times. To keep the time linear, a search that finds
/// little uses up credit, counted in segments, and each game earns this fraction of its own.
const EARNING_DIVISOR: usize = 100;
const STARTING_CREDIT: usize = 8000;
/// The cost of a patch besides its bytes, and the most that it is charged for those.
const PATCH_COST: usize = 4;
const DEAREST_TEXT: usize = 24;
/// A search that saves this much costs no credit.
const WORTHWHILE_SAVING: usize = 60;

pub(crate) struct Fitter {
    writer: Writer,
    /// The latest first.
    recent: Vec<Style>,
    credit: usize,
    scratch: Vec<u8>,
    /// Whether the last game fitted a style that pgn-reader knows, so that the next may too.
    pub(in crate::pgn) expects_regular: bool,
}

impl Default for Fitter {
    fn default() -> Self {
        Self {
            writer: Writer::default(),
            recent: vec![Style::default()],
            credit: STARTING_CREDIT * EARNING_DIVISOR,
            scratch: Vec::new(),
            expects_regular: true,
        }
    }
}

/// A game's text, cut into segments.
#[derive(Clone, Copy)]
struct Actual<'a> {
    text: &'a [u8],
    ends: &'a [u32],
}

impl<'a> Actual<'a> {
    #[inline]
    fn segment(self, index: usize) -> &'a [u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }
}

impl Fitter {
    /// If `text` starts with the game in the latest style: that layout, and the game's length.
    pub(crate) fn exact(&mut self, game: &Game, text: &[u8]) -> Option<(Layout, usize)> {
        let layout = Layout { style: self.recent[0], patches: Vec::new() };
        self.scratch.clear();
        self.writer.write(game, &layout, &mut self.scratch)?;
        self.credit += game.size();
        text.starts_with(&self.scratch).then_some((layout, self.scratch.len()))
    }

    /// The layout that gives `text`, whose segments end at `ends`. Line breaks in comments become
    /// spaces where the style puts them back.
    pub(crate) fn fit(&mut self, game: &mut Game, text: &[u8], ends: &[u32]) -> Layout {
        let actual = Actual { text, ends };
        let unwrapped = unwrap_comments(game);
        let (style, cost) = self.choose(game, actual);
        self.recent.retain(|&known| known != style);
        self.recent.insert(0, style);
        self.recent.truncate(RECENT_STYLES);
        self.expects_regular = cost == 0 && style.is_regular() && !game.tags.is_empty() && unwrapped.is_empty();
        let mut patches = Vec::new();
        if cost > 0 {
            if !unwrapped.is_empty() {
                self.compare(game, style, actual, |patch, _| {
                    patches.push(patch);
                    Some(())
                });
                for (segment, note, original) in unwrapped {
                    if patches.binary_search_by_key(&segment, |patch| patch.segment).is_ok() {
                        game.notes[note].kind = NoteKind::Comment(original);
                    }
                }
                patches.clear();
            }
            let mut texts = Vec::new();
            self.compare(game, style, actual, |patch, text| {
                patches.push(patch);
                texts.push(text);
                Some(())
            });
            patches.iter_mut().zip(texts).for_each(|(patch, text)| patch.text = game.store(text));
        }
        Layout { style, patches }
    }

    /// Tells `differs` the patch for each segment that needs one, until it returns `None`.
    fn compare<'a>(
        &mut self,
        game: &Game,
        style: Style,
        actual: Actual<'a>,
        mut differs: impl FnMut(Patch, &'a [u8]) -> Option<()>,
    ) {
        self.writer.take_up(style);
        self.scratch.clear();
        self.writer.write_segments(game, &mut self.scratch, |index, out, start| {
            let segment = actual.segment(index);
            if out[start..] != *segment {
                let (patch, text) = Patch::between(index, &out[start..], segment);
                differs(patch, text)?;
                out.truncate(start);
                out.extend_from_slice(segment);
            }
            Some(())
        });
    }

    /// Makes `style` the `best` if it costs less.
    fn try_style(&mut self, game: &Game, actual: Actual, style: Style, best: &mut (Style, usize)) {
        if best.1 > 0 && (style != best.0 || best.1 == usize::MAX) {
            let mut cost = 0;
            self.compare(game, style, actual, |patch, text| {
                cost += PATCH_COST + (patch.cut as usize + text.len()).min(DEAREST_TEXT);
                (cost < best.1).then_some(())
            });
            if cost < best.1 {
                *best = (style, cost);
            }
        }
    }

    fn choose(&mut self, game: &Game, actual: Actual) -> (Style, usize) {
        let mut best = (self.recent[0], usize::MAX);
        for index in 0..self.recent.len() {
            self.try_style(game, actual, self.recent[index], &mut best);
        }
        self.credit += actual.ends.len();
        let price = (actual.ends.len() + actual.ends.last().map_or(0, |&end| end as usize / 64) + 50) * EARNING_DIVISOR;
        if best.1 == 0 || price > self.credit.min(STARTING_CREDIT * EARNING_DIVISOR) {
            return best;
        }
        let (first_cost, widths) = (best.1, line_widths(game, actual));
        loop {
            let before = best.1;
            for (knob, settings) in SETTINGS.iter().enumerate() {
                for setting in 0..settings.len() as u8 {
                    let style = best.0.with(knob, setting);
                    if knob == Knob::Wrap as usize || knob == Knob::Flow as usize {
                        for width in widths {
                            self.try_style(game, actual, style.with(Knob::Width as usize, width), &mut best);
                        }
                    }
                    self.try_style(game, actual, style, &mut best);
                }
            }
            for step in [1, -1, 2, -2] {
                let width = best.0.get(Knob::Width).saturating_add_signed(step);
                self.try_style(game, actual, best.0.with(Knob::Width as usize, width), &mut best);
            }
            if best.1 == 0 || best.1 == before {
                break;
            }
        }
        if first_cost - best.1 < WORTHWHILE_SAVING {
            self.credit -= price;
        }
        best
    }
}

/// Likely widths: the longest line of the moves, one less than the shortest, and the usual one.
fn line_widths(game: &Game, actual: Actual) -> [u8; 3] {
    let start = game.tags.len().checked_sub(1).map_or(0, |last| actual.ends[last] as usize);
    let end = actual.ends.iter().rev().nth(1).map_or(start, |&end| end as usize);
    let lines =
        || actual.text[start..end].split(|byte| b"\n\r".contains(byte)).map(<[u8]>::len).filter(|&length| length > 0);
    let (longest, shortest) = (lines().max().unwrap_or(0), lines().rev().skip(1).min().unwrap_or(1));
    [longest, shortest - 1, 79].map(|width| width.min(255) as u8)
}

/// Turns line breaks in comments into spaces. Gives each such comment's segment, note and old text.
fn unwrap_comments(game: &mut Game) -> Vec<(u32, usize, Span)> {
    let mut wrapped = Vec::new();
    let notes = game
        .items()
        .enumerate()
        .filter_map(|(item, kind)| if let Item::Note(kind) = kind { Some((item, kind)) } else { None });
    for (note, (item, kind)) in notes.enumerate() {
        if let NoteKind::Comment(text) = kind
            && memchr::memchr2(b'\n', b'\r', game.text(text)).is_some()
        {
            wrapped.push(((game.tags.len() + item) as u32, note, text));
        }
    }
    for &(_, note, text) in &wrapped {
        let mut flat = game.text(text).to_vec();
        if flat.starts_with(b"\n") || flat.starts_with(b"\r\n") {
            flat.drain(..if flat[0] == b'\n' { 1 } else { 2 });
        }
        flat.dedup_by(|next, byte| (*byte, *next) == (b'\r', b'\n'));
        flat.iter_mut().filter(|byte| b"\n\r".contains(byte)).for_each(|byte| *byte = b' ');
        game.notes[note].kind = NoteKind::Comment(game.store(&flat));
    }
    wrapped
}
