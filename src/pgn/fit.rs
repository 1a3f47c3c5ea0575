//! Finds the style that leaves a game the fewest patches. This is the encoder's choice alone:
//! any style with its patches gives the right text.

use super::layout::style::{BlackNumbers, ResultWrap, Style, StyleOption, StyleVariant};
use super::layout::{Layout, Patch, Writer, has_two_texts};
use crate::game::{AnnotationKind, Game, Item, Span};

/// How many styles are kept for files that mix several.
const RECENT_STYLES: usize = 8;
/// A style search writes a game some hundreds of times. To keep the time linear, a search that saves little costs
/// credit. Each game earns one credit for each of its segments, and a search costs this many for each.
const EARNING_DIVISOR: usize = 200;
/// The credit that a fitter starts with, as the number of segments that it pays a search for.
const STARTING_CREDIT: usize = 8000;
/// The cost of a patch, besides one for each byte that it cuts or inserts.
const PATCH_COST: usize = 4;
/// The most bytes that one patch is charged for.
const DEAREST_TEXT: usize = 24;
/// A search that lowers the cost of a game's patches by this much uses up no credit.
const WORTHWHILE_SAVING: usize = 60;

/// The most rounds of hill climbing in `Fitter::descend`.
const MOST_ROUNDS: usize = 6;

#[derive(Clone)]
pub(crate) struct Fitter {
    writer: Writer,
    /// The styles of the last games, the latest first.
    recent: Vec<Style>,
    credit: usize,
    /// Whether searches are allowed even without credit. The first search that saves little ends this.
    on_trust: bool,
    scratch: Vec<u8>,
    /// Whether the last game was regular enough for pgn-reader, which is then tried first on the next game.
    pub(super) expects_regular: bool,
}

impl Default for Fitter {
    fn default() -> Self {
        Self {
            writer: Writer::default(),
            recent: vec![Style::default()],
            credit: STARTING_CREDIT * EARNING_DIVISOR,
            on_trust: false,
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
    /// A copy of this fitter for one of `parts` parts of a text. The parts share its credit equally.
    pub(crate) fn for_part(&self, parts: usize) -> Self {
        Self { credit: self.credit / parts.max(1), on_trust: parts > 1, ..self.clone() }
    }

    /// Writes `game` in the latest style. If `text` starts with exactly those bytes, returns the layout, which has no
    /// patches, and their length.
    pub(crate) fn exact(&mut self, game: &Game, text: &[u8]) -> Option<(Layout, usize)> {
        let layout = Layout { style: self.recent[0], patches: Vec::new() };
        self.scratch.clear();
        self.writer.write(game, &layout, &mut self.scratch)?;
        self.credit += game.size();
        text.starts_with(&self.scratch).then_some((layout, self.scratch.len()))
    }

    /// Finds a layout that writes `game` as exactly `text`, whose segments end at the offsets `ends`. Line breaks in
    /// the game's comments become spaces where the style's wrapping puts them back.
    pub(crate) fn fit(&mut self, game: &mut Game, text: &[u8], ends: &[u32]) -> Layout {
        let actual = Actual { text, ends };
        let unwrapped = unwrap_comments(game);
        let (style, cost) = self.choose(game, actual);
        self.recent.retain(|&known| known != style);
        self.recent.insert(0, style);
        self.recent.truncate(RECENT_STYLES);
        self.expects_regular =
            cost == 0 && is_regular(style) && !game.tags.is_empty() && game.problem.is_none() && unwrapped.is_empty();
        let mut patches = Vec::new();
        if cost > 0 {
            if !unwrapped.is_empty() {
                self.compare(game, style, actual, |patch, _| {
                    patches.push(patch);
                    Some(())
                });
                for (segment, annotation, original) in unwrapped {
                    if patches.binary_search_by_key(&segment, |patch| patch.segment).is_ok() {
                        game.annotations[annotation].kind = AnnotationKind::Comment(original);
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
        // `compare` used the writer for games with patches. Where the writer for games without them could give another
        // text, an empty patch makes sure that the same writer is used again.
        if patches.is_empty() && has_two_texts(game, style) {
            patches.push(Patch::default());
        }
        Layout { style, patches }
    }

    /// Writes `game` in `style`, and calls `differs` with a patch and its text for each segment that differs from
    /// `actual`. Stops when `differs` returns `None`.
    fn compare<'a>(
        &mut self,
        game: &Game,
        style: Style,
        actual: Actual<'a>,
        mut differs: impl FnMut(Patch, &'a [u8]) -> Option<()>,
    ) {
        self.writer.formatter.change(style);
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

    /// What a style's patches cost, if that is less than `bound`.
    fn cost(&mut self, game: &Game, actual: Actual, style: Style, bound: usize) -> Option<usize> {
        let mut cost = 0;
        self.compare(game, style, actual, |patch, text| {
            cost += PATCH_COST + (patch.cut as usize + text.len()).min(DEAREST_TEXT);
            (cost < bound).then_some(())
        });
        (cost < bound).then_some(cost)
    }

    /// Replaces `best`, a style and its cost, if `style` costs less.
    fn try_style(&mut self, game: &Game, actual: Actual, style: Style, best: &mut (Style, usize)) {
        if best.1 > 0
            && let Some(cost) = self.cost(game, actual, style, best.1)
        {
            *best = (style, cost);
        }
    }

    /// The cheapest style found for a game, and the cost of its patches. Tries the recent styles, and searches further
    /// if none fits exactly and the credit allows.
    fn choose(&mut self, game: &Game, actual: Actual) -> (Style, usize) {
        let mut best = (self.recent[0], usize::MAX);
        for index in 0..self.recent.len() {
            self.try_style(game, actual, self.recent[index], &mut best);
        }
        self.credit += actual.ends.len();
        let price = (actual.ends.len() + actual.ends.last().map_or(0, |&end| end as usize / 64) + 50) * EARNING_DIVISOR;
        if best.1 == 0 || price > STARTING_CREDIT * EARNING_DIVISOR || price > self.credit && !self.on_trust {
            return best;
        }
        let first_cost = best.1;
        let changes = changes(line_widths(game, actual));
        self.descend(game, actual, &changes, &mut best);
        // Starting from the style of earlier games may have led to a local minimum, so restart from the default style.
        if best.1 > WORTHWHILE_SAVING {
            let mut afresh = (Style::default(), usize::MAX);
            self.try_style(game, actual, afresh.0, &mut afresh);
            self.descend(game, actual, &changes, &mut afresh);
            best = if afresh.1 < best.1 { afresh } else { best };
        }
        if first_cost - best.1 < WORTHWHILE_SAVING && best.1 > 0 {
            self.credit = self.credit.saturating_sub(price);
            self.on_trust = false;
        }
        best
    }

    /// Hill climbing: each round tries every change on `best`, and applies those that lower its cost, the most helpful
    /// first. Stops when none helps, or after `MOST_ROUNDS`.
    fn descend(&mut self, game: &Game, actual: Actual, changes: &[Change], best: &mut (Style, usize)) {
        let apply = |style: Style, change: Change| {
            change.into_iter().fold(style, |style, (option, setting)| style.with(option, setting))
        };
        for _ in 0..MOST_ROUNDS {
            let (style, bound) = *best;
            let width = |step| [(StyleOption::Width, style.width().saturating_add_signed(step)); 3];
            let new = changes
                .iter()
                .copied()
                .chain([1, -1, 2, -2].map(width))
                .filter(|&change| bound > 0 && apply(style, change) != style);
            let mut helpful: Vec<_> = new
                .filter_map(|change| Some((self.cost(game, actual, apply(style, change), bound)?, change)))
                .collect();
            if helpful.is_empty() {
                return;
            }
            helpful.sort_by_key(|&(cost, _)| cost);
            helpful.into_iter().for_each(|(_, change)| self.try_style(game, actual, apply(best.0, change), best));
        }
    }
}

/// Up to three options with their new settings. Fewer are given by repeating one.
type Change = [(StyleOption, u8); 3];

/// Whether pgn-reader sees games in this style as plypack does, and stops at their end.
fn is_regular(style: Style) -> bool {
    use StyleOption::*;
    [BetweenTags, Space, Notation, Pieces, PieceCapture, PawnCapture, Dash, Draw]
        .into_iter()
        .all(|option| style.is_usual(option))
        && matches!(style.text(Newline), b"\n" | b"\r\n")
        && style.text(AfterGame).starts_with(b"\n")
        && style.text(AfterGame).len() <= 3
}

/// The changes that a search tries: every setting of every option, and combinations of settings that may only help
/// together.
fn changes(widths: [u8; 3]) -> Vec<Change> {
    let settings = |option: StyleOption| (0..option.count().unwrap_or(0) as u8).map(move |setting| (option, setting));
    let mut changes: Vec<Change> =
        StyleOption::ALL.into_iter().flat_map(settings).map(|setting| [setting; 3]).collect();
    for setting in settings(StyleOption::Wrap).chain(settings(StyleOption::CommentWrap)) {
        changes.extend(widths.map(|width| [setting, setting, (StyleOption::Width, width)]));
    }
    let unwrapped = (StyleOption::ResultWrap, ResultWrap::Never.number());
    changes.extend(settings(StyleOption::BeforeResult).map(|setting| [setting, setting, unwrapped]));
    let always = (StyleOption::BlackNumbers, BlackNumbers::Always.number());
    // The common gaps after a number: the style's space, none, and an ASCII space.
    for (white, black) in settings(StyleOption::AfterDot).zip(settings(StyleOption::AfterBlackDots)).take(3) {
        changes.extend(settings(StyleOption::BlackDots).map(|setting| [setting, always, black]));
        changes.extend(settings(StyleOption::Space).map(|setting| [setting, white, black]));
    }
    changes
}

/// Candidates for the wrapping width: the longest line of the movetext, one less than its shortest line other than the
/// last, and 79.
fn line_widths(game: &Game, actual: Actual) -> [u8; 3] {
    let start = game.tags.len().checked_sub(1).map_or(0, |last| actual.ends[last] as usize);
    let end = actual.ends.iter().rev().nth(1).map_or(start, |&end| end as usize);
    let lines =
        || actual.text[start..end].split(|byte| b"\n\r".contains(byte)).map(<[u8]>::len).filter(|&length| length > 0);
    let longest = lines().max().unwrap_or(0);
    let shortest = lines().rev().skip(1).min().unwrap_or(1);
    [longest, shortest - 1, 79].map(|width| width.min(255) as u8)
}

/// Turns line breaks in comments into spaces. For each comment that it changes, returns the index of its segment, its
/// index in `game.annotations` and its original text.
fn unwrap_comments(game: &mut Game) -> Vec<(u32, usize, Span)> {
    let mut wrapped = Vec::new();
    let annotations = game
        .items()
        .enumerate()
        .filter_map(|(item, kind)| if let Item::Annotation(kind) = kind { Some((item, kind)) } else { None });
    for (annotation, (item, kind)) in annotations.enumerate() {
        if let AnnotationKind::Comment(text) = kind
            && memchr::memchr2(b'\n', b'\r', game.text(text)).is_some()
        {
            wrapped.push(((game.tags.len() + item) as u32, annotation, text));
        }
    }
    for &(_, annotation, text) in &wrapped {
        let mut flat = game.text(text).to_vec();
        // A break after the brace stands for a space only in a comment that is padded with spaces.
        let padded = flat.last().is_some_and(u8::is_ascii_whitespace);
        if !padded && (flat.starts_with(b"\n") || flat.starts_with(b"\r\n")) {
            flat.drain(..if flat[0] == b'\n' { 1 } else { 2 });
        }
        flat.dedup_by(|next, byte| (*byte, *next) == (b'\r', b'\n'));
        flat.iter_mut().filter(|byte| b"\n\r".contains(byte)).for_each(|byte| *byte = b' ');
        game.annotations[annotation].kind = AnnotationKind::Comment(game.store(&flat));
    }
    wrapped
}
