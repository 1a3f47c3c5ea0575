//! Codes comments, NAGs and the nesting of variations, as a sequence of events between the moves. None of it depends on
//! which moves were played, except for numbers that are predicted from the moves (see `guide.rs`).

mod clocks;
mod numbers;
mod parsed;

mod series;

pub(crate) use numbers::Numbers;
pub(crate) use parsed::{FROM_BEFORE, IN_UCI, ParsedComments, Templates, write_quoted};
use rustc_hash::FxHashMap;
use std::sync::Arc;

use super::StreamLayout;
use super::budget::Budget;
use super::guide::Fetch;
use super::selector::{ANNOTATION, ANNOTATION_DETAIL};
use super::tags::TagSummary;
use super::text_stream::TextStream;
use crate::codec::adaptive::entropy::{Coder, ContextModel, Counter, magnitude, mix};
use crate::game::{AnnotationKind, Cursor, Game, Item, MAX_ITEMS, Ply, Span};

// The kinds of event. `ONWARD` is the next mainline move, or after the last one the end.
const ONWARD: u32 = 0;
const COMMENT: u32 = 1;
const MOVE: u32 = 2;
const NAG: u32 = 3;
const CLOSE: u32 = 4;
const OPEN: u32 = 5;
const SIGN: u32 = 6;
const LINE_COMMENT: u32 = 7;
const NULL_MOVE: u32 = 8;
const UNREAD: u32 = 9;
const ALL_KINDS: u16 = (1 << 10) - 1;
/// The guess at an event is the event before last. After this many right guesses in a row, one flag first says whether
/// the guess is right again.
const STEADY: usize = 6;
/// The count of right guesses in a row stops growing at this.
const LONGEST_RUN: usize = 255;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Event {
    kind: u32,
    /// A NAG, a sign, or a template's number counted from 1, with 0 for a new template.
    detail: u32,
}

pub(crate) struct Annotations<C> {
    pub(crate) model: ContextModel<C>,
    pub(crate) numbers: Numbers<C>,
    pub(crate) templates: Arc<Templates>,
    /// For the encoder: the text of each template, written at its first use.
    pub(crate) strings: TextStream,
    pub(crate) unread: TextStream,
    /// The templates in the order of their first use, and for the encoder each template's place in that order, counted
    /// from 1.
    pub(crate) used: Vec<u32>,
    places: FxHashMap<u32, u32>,
    /// The last four events, the latest first, and the place of the template that each side used last.
    history: [Event; 4],
    last_templates: [u32; 2],
    run: usize,
    hits: [[Counter; 2]; 16],
    games_with_annotations: u64,
    layout: StreamLayout,
}

impl<C: Coder> Annotations<C> {
    pub(crate) fn new(
        model: ContextModel<C>,
        numbers: Numbers<C>,
        templates: Arc<Templates>,
        unread: TextStream,
        layout: StreamLayout,
    ) -> Self {
        let (strings, used, places, history, hits) = Default::default();
        Self {
            model,
            numbers,
            templates,
            strings,
            unread,
            used,
            places,
            history,
            last_templates: [0; 2],
            run: 0,
            hits,
            games_with_annotations: 0,
            layout,
        }
    }

    /// Codes a game's annotations, given how many plies it has. A decoder leaves the comments' text in
    /// `parsed`, and the moves of variations pending.
    pub(crate) fn code(
        &mut self,
        game: &mut Game,
        parsed: &mut ParsedComments,
        tags: &TagSummary,
        fetch: Fetch,
        budget: &mut Budget,
    ) -> Option<()> {
        let any = self.model.flag(
            ANNOTATION,
            [self.games_with_annotations & 7, mix(tags.dialect, game.plies.is_empty().into())],
            !game.annotations.is_empty(),
        );
        self.games_with_annotations = self.games_with_annotations << 1 | u64::from(any);
        if !any {
            return Some(());
        }
        self.numbers.next_game();
        self.numbers.fetch_guide(game, parsed, tags, fetch)?;
        if self.layout == StreamLayout::Tagged && self.code_clocked(game, parsed, tags, budget)? {
            return Some(());
        }
        let given: Vec<Item> = if C::DECODES { Vec::new() } else { game.items().collect() };
        let mut plies = Cursor::new(0usize);
        let mut played = 0;
        let mut comments = 0;
        let mut fields = 0;
        for index in 0..=MAX_ITEMS {
            let annotation = given
                .get(index)
                .and_then(|item| if let Item::Annotation(annotation) = item { Some(*annotation) } else { None });
            let (template, _) = parsed.comments.get(comments).copied().unwrap_or_default();
            let mover = (plies.now + 1) % 2;
            let at_end = played == game.plies.len();
            let event = self.code_event(
                self.event_of(annotation, template),
                mover,
                played.min(2) as u64,
                at_end,
                plies.depth(),
            );
            let kind = match event.kind {
                ONWARD if at_end => return Some(()),
                ONWARD => {
                    played += 1;
                    *plies.step() += 1;
                    (plies.depth() == 0).then_some(())?;
                    continue;
                }
                COMMENT | LINE_COMMENT => {
                    let template = self.code_template(event.detail, template)?;
                    self.last_templates[mover] = if event.detail == 0 { self.used.len() as u32 } else { event.detail };
                    self.history[0].detail = self.last_templates[mover];
                    let text = self.templates.spans[template as usize].of(&self.templates.store);
                    budget.spend(text.len())?;
                    self.numbers.follow(played.checked_sub(1).filter(|_| plies.depth() == 0));
                    let count = self.numbers.code(
                        (self.last_templates[mover] as usize - 1, text),
                        parsed,
                        fields,
                        tags,
                        mover,
                        budget,
                    )?;
                    if C::DECODES {
                        parsed.comments.push((template, count as u32));
                    }
                    comments += 1;
                    fields += count;
                    if event.kind == COMMENT {
                        AnnotationKind::Comment(Span::default())
                    } else {
                        AnnotationKind::LineComment(Span::default())
                    }
                }
                MOVE | NULL_MOVE => {
                    *plies.step() += 1;
                    (plies.depth() > 0).then_some(AnnotationKind::Move(if event.kind == MOVE {
                        Ply::PENDING
                    } else {
                        Ply::default()
                    }))?
                }
                NAG => AnnotationKind::Nag(event.detail.try_into().ok()?),
                SIGN => AnnotationKind::Sign(event.detail.try_into().ok()?),
                OPEN => plies.open().map(|()| AnnotationKind::Open)?,
                CLOSE => plies.close().map(|()| AnnotationKind::Close)?,
                _ => {
                    let text = if let Some(AnnotationKind::Unread(text)) = annotation { text } else { Span::default() };
                    AnnotationKind::Unread(self.unread.code(C::DECODES, &mut game.bytes, text)?)
                }
            };
            if C::DECODES {
                budget.spend(2)?;
                game.annotations.push(crate::game::Annotation { after: played as u32, kind });
            }
        }
        None
    }

    /// For the encoder: a template's place in the order of first use, counted from 1, or 0 if it is new.
    #[inline]
    pub(crate) fn place_of(&self, template: u32) -> u32 {
        self.places.get(&template).copied().unwrap_or(0)
    }

    #[inline]
    fn event_of(&self, annotation: Option<AnnotationKind>, template: u32) -> Event {
        let place = || self.place_of(template);
        let (kind, detail) = match annotation {
            None => (ONWARD, 0),
            Some(AnnotationKind::Comment(_)) => (COMMENT, place()),
            Some(AnnotationKind::LineComment(_)) => (LINE_COMMENT, place()),
            Some(AnnotationKind::Move(ply)) => (if ply.played.is_some() { MOVE } else { NULL_MOVE }, 0),
            Some(AnnotationKind::Nag(nag)) => (NAG, nag.into()),
            Some(AnnotationKind::Sign(sign)) => (SIGN, sign.into()),
            Some(AnnotationKind::Open) => (OPEN, 0),
            Some(AnnotationKind::Close) => (CLOSE, 0),
            Some(AnnotationKind::Unread(_)) => (UNREAD, 0),
        };
        Event { kind, detail }
    }

    /// Codes one event, which is `given` when encoding. The guess is the event before last, since that repeats where
    /// every move has the same sort of comment.
    #[inline]
    fn code_event(&mut self, given: Event, mover: usize, stage: u64, at_end: bool, depth: usize) -> Event {
        let [last, guess, third, _] = self.history;
        let checked = self.run >= STEADY && stage > 1;
        let counter = &mut self.hits[if at_end { 0 } else { magnitude(self.run as u64) as usize }]
            [usize::from(guess.kind == ONWARD)];
        let mut event = guess;
        if !checked || !counter.code(&mut self.model.coder, given == guess) {
            let place = mix(mix(stage, depth.min(2) as u64), u64::from(at_end) * 2 + u64::from(checked));
            let kinds = self.history.iter().fold(0, |kinds, event| kinds << 4 | u64::from(event.kind));
            let contexts = [
                mix(place, last.kind.into()),
                mix(place, kinds),
                mix(mix(place, mover as u64), u64::from(last.detail.min(64)) << 4 | u64::from(last.kind)),
            ];
            event = Event {
                kind: self.model.pick(ANNOTATION, [contexts[0], contexts[1], contexts[2]], ALL_KINDS, given.kind),
                detail: 0,
            };
            if matches!(event.kind, COMMENT | LINE_COMMENT | NAG | SIGN) {
                let subject = mix(event.kind.into(), place);
                let earlier = if event.kind == COMMENT { self.last_templates[mover] } else { third.detail };
                let contexts = [
                    mix(subject, last.detail.min(256).into()),
                    mix(subject, earlier.min(256).into()),
                    mix(subject, self.last_templates[1 - mover].min(256).into()),
                ];
                event.detail = self.model.number(ANNOTATION_DETAIL, contexts, given.detail.into(), 8) as u32;
            }
        }
        self.run = if event == guess {
            (self.run + 1).min(LONGEST_RUN)
        } else if checked && self.run > 4 * STEADY {
            STEADY
        } else {
            0
        };
        self.history = [event, last, guess, third];
        event
    }

    /// Returns the number of the template at `place` in the order of first use. Place 0 stands for a new template: the
    /// encoder writes the text of `given`, and the decoder takes the next stored template.
    pub(crate) fn code_template(&mut self, place: u32, mut given: u32) -> Option<u32> {
        if place > 0 {
            return self.used.get(place as usize - 1).copied();
        }
        if C::DECODES {
            given = Some(self.used.len()).filter(|&next| next < self.templates.spans.len())? as u32;
        } else {
            self.strings.push(self.templates.spans[given as usize].of(&self.templates.store));
            self.places.insert(given, self.used.len() as u32 + 1);
        }
        self.used.push(given);
        Some(given)
    }
}
