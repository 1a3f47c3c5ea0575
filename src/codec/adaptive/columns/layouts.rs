//! Codes each game's layout: its style, and the patches that restore its text where that departs from the style.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::selector::LAYOUT;
use super::text_stream::TextStream;
use crate::codec::adaptive::entropy::{Coder, ContextModel, magnitude, mix};
use crate::game::{Span, TerminationMarker};
use crate::pgn::{Entry, Patch, Style};

pub(crate) struct Layouts<C> {
    pub(crate) model: ContextModel<C>,
    pub(crate) strings: TextStream,
    /// The styles of recent games, the latest last.
    styles: Vec<Style>,
    /// The patches so far, with their text in `store`, and for the encoder each one's place.
    patches: Vec<Patch>,
    store: Vec<u8>,
    places: FxHashMap<(bool, u32, u32, Vec<u8>), u64>,
    last_style: u64,
    last_count: u64,
    last_patch: u64,
}

// Context IDs.
const STYLE: u64 = 0;
const PATCH_COUNT: u64 = 1;
const NEAR_END: u64 = 2;
const BEFORE_END: u64 = 3;
const GAP: u64 = 4;
const OPTION_CHANGES: u64 = 5;
const SETTING: u64 = 6;
const PATCH: u64 = 7;
const FROM_END: u64 = 8;
const KEEP: u64 = 9;
const CUT: u64 = 10;

/// Styles older than this many others are forgotten.
const KEPT_STYLES: usize = 32;

impl<C: Coder> Layouts<C> {
    pub(crate) fn new(model: ContextModel<C>, strings: TextStream) -> Self {
        let (patches, store, places) = Default::default();
        Self {
            model,
            strings,
            styles: vec![Style::default()],
            patches,
            store,
            places,
            last_style: 0,
            last_count: 0,
            last_patch: 0,
        }
    }

    pub(crate) fn code(&mut self, Entry { game, layout }: &mut Entry, budget: &mut Budget) -> Option<()> {
        layout.style = self.code_style(layout.style)?;
        let segments = (game.size() + usize::from(game.marker != TerminationMarker::Missing) + 1) as u64;
        let size = magnitude(segments);
        let count = self.model.number(
            LAYOUT,
            [mix(PATCH_COUNT, self.last_count), mix(mix(PATCH_COUNT, size), self.last_count.min(1))],
            layout.patches.len() as u64,
            1,
        );
        self.last_count = magnitude(count);
        let mut next = 0;
        let mut last_gap = 0;
        for index in 0..usize::try_from(count).ok().filter(|_| count <= segments)? {
            let given = layout.patches.get(index).copied().unwrap_or_default();
            let place = self.code_patch(given, game.text(given.text))?;
            // A patch tends to keep its distance from the one before it, or from the game's end.
            let subject = self.last_patch;
            let is_last = index as u64 + 1 == count;
            let to_end = (segments - 1).wrapping_sub(given.segment.into());
            let segment = if is_last && self.model.flag(LAYOUT, [mix(NEAR_END, subject), NEAR_END], to_end < 2) {
                (segments - 1)
                    .checked_sub(self.model.flag(LAYOUT, [mix(BEFORE_END, subject), BEFORE_END], to_end == 1).into())?
            } else {
                let contexts = [mix(mix(GAP, subject), index.min(1) as u64), mix(GAP, last_gap)];
                last_gap = self.model.number(LAYOUT, contexts, u64::from(given.segment).wrapping_sub(next), 4);
                next.checked_add(last_gap).filter(|&segment| segment < segments)?
            };
            next = segment + 1;
            if C::DECODES {
                let patch = self.patches[place];
                budget.spend(1 + patch.text.len())?;
                layout.patches.push(Patch {
                    segment: segment as u32,
                    text: game.store(patch.text.of(&self.store)),
                    ..patch
                });
            }
        }
        Some(())
    }

    fn code_style(&mut self, given: Style) -> Option<Style> {
        let age = self.styles.iter().rev().position(|&style| style == given);
        let number = self.model.number(
            LAYOUT,
            [mix(STYLE, self.last_style & 0xf), mix(STYLE, self.last_style & 0xfff)],
            age.map_or(1, |age| if age == 0 { 0 } else { age as u64 + 1 }),
            2,
        );
        self.last_style = self.last_style << 4 | number.min(15);
        let style = if number == 1 {
            let mut settings = self.styles.last()?.settings();
            for (option, (setting, given)) in settings.iter_mut().zip(given.settings()).enumerate() {
                if self.model.flag(LAYOUT, [OPTION_CHANGES, mix(OPTION_CHANGES, option as u64)], given != *setting) {
                    *setting = self
                        .model
                        .number(LAYOUT, [SETTING, mix(SETTING, option as u64)], given.into(), 8)
                        .try_into()
                        .ok()?;
                }
            }
            Style::new(settings)?
        } else {
            self.styles.remove((self.styles.len() - 1).checked_sub(number.saturating_sub(1) as usize)?)
        };
        if self.styles.len() == KEPT_STYLES {
            self.styles.remove(0);
        }
        self.styles.push(style);
        Some(style)
    }

    /// Codes what a patch does, and gives its place in `patches`.
    fn code_patch(&mut self, given: Patch, text: &[u8]) -> Option<usize> {
        let key = (given.from_end, given.keep, given.cut, text.to_vec());
        let number = self.model.number(
            LAYOUT,
            [PATCH, mix(PATCH, self.last_patch)],
            self.places.get(&key).copied().unwrap_or(0),
            12,
        );
        if number == 0 {
            let from_end = self.model.flag(LAYOUT, [FROM_END; 2], given.from_end);
            let keep =
                self.model.number(LAYOUT, [KEEP, mix(KEEP, from_end.into())], given.keep.into(), 2).try_into().ok()?;
            let cut =
                self.model.number(LAYOUT, [CUT, mix(CUT, from_end.into())], given.cut.into(), 2).try_into().ok()?;
            let text = Span::push(&mut self.store, text);
            let text = self.strings.code(C::DECODES, &mut self.store, text)?;
            self.patches.push(Patch { segment: 0, from_end, keep, cut, text });
            if !C::DECODES {
                self.places.insert(key, self.patches.len() as u64);
            }
        }
        self.last_patch = if number == 0 { self.patches.len() as u64 } else { number };
        usize::try_from(self.last_patch - 1).ok().filter(|&place| place < self.patches.len())
    }
}
