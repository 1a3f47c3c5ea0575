//! Comments, NAGs and the shape of variations. None of it depends on which moves were played.

mod clocks;
mod draft;
mod numbers;
mod readings;
mod series;

pub(super) use draft::{Draft, FROM_BEFORE, Templates};
pub(super) use numbers::Numbers;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::prose::Prose;
use super::purpose::{NOTE, NOTE_DETAIL};
use super::tags::Row;
use crate::entropy::{Channel, Coder, Counter, magnitude, mix};
use crate::game::{Cursor, Game, Item, MAX_ITEMS, NoteKind, Ply, Span};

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
/// After this many right guesses in a row, events are first checked against the guess.
const STEADY: usize = 6;
/// How many of the last events' outcomes are kept.
const LONGEST_RUN: usize = 255;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Event {
    kind: u32,
    /// A NAG, a sign, or a template's number counted from 1, with 0 for a new template.
    detail: u32,
}

pub(super) struct Notes<C> {
    pub(super) channel: Channel<C>,
    pub(super) numbers: Numbers<C>,
    pub(super) templates: Templates,
    pub(super) prose: Prose,
    pub(super) unread: Prose,
    /// The templates in the order of their first use, and for the encoder each one's place in that.
    used: Vec<u32>,
    places: FxHashMap<u32, u32>,
    /// The latest events, and the template that each side used last.
    history: [Event; 4],
    last_templates: [u32; 2],
    run: usize,
    hits: [[Counter; 2]; 16],
    games_with_notes: u64,
}

impl<C: Coder> Notes<C> {
    pub(super) fn new(
        channel: Channel<C>,
        numbers: Numbers<C>,
        templates: Templates,
        [prose, unread]: [Prose; 2],
    ) -> Self {
        let (used, places, history, hits) = Default::default();
        Self {
            channel,
            numbers,
            templates,
            prose,
            unread,
            used,
            places,
            history,
            last_templates: [0; 2],
            run: 0,
            hits,
            games_with_notes: 0,
        }
    }

    /// Codes a game's notes, given how many plies it has. A decoder leaves the comments' text in
    /// `draft`, and the moves of variations pending.
    pub(super) fn code(&mut self, game: &mut Game, draft: &mut Draft, row: &Row, budget: &mut Budget) -> Option<()> {
        let any = self.channel.flag(
            NOTE,
            [self.games_with_notes & 7, mix(row.dialect, game.plies.is_empty().into())],
            !game.notes.is_empty(),
        );
        self.games_with_notes = self.games_with_notes << 1 | u64::from(any);
        if !any {
            return Some(());
        }
        self.numbers.next_game();
        let given: Vec<Item> = if C::DECODES { Vec::new() } else { game.items().collect() };
        let (mut plies, mut played, mut comments, mut fields) = (Cursor::new(0usize), 0, 0, 0);
        for index in 0..=MAX_ITEMS {
            let note = given.get(index).and_then(|item| if let Item::Note(note) = item { Some(*note) } else { None });
            let (template, _) = draft.comments.get(comments).copied().unwrap_or_default();
            let mover = (plies.now + 1) % 2;
            let at_end = played == game.plies.len();
            let event =
                self.code_event(self.event_of(note, template), mover, played.min(2) as u64, at_end, plies.depth());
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
                    let count = self.numbers.code(
                        (self.last_templates[mover] as usize - 1, text),
                        draft,
                        fields,
                        row,
                        mover,
                        budget,
                    )?;
                    if C::DECODES {
                        draft.comments.push((template, count as u32));
                    }
                    (comments, fields) = (comments + 1, fields + count);
                    if event.kind == COMMENT {
                        NoteKind::Comment(Span::default())
                    } else {
                        NoteKind::LineComment(Span::default())
                    }
                }
                MOVE | NULL_MOVE => {
                    *plies.step() += 1;
                    (plies.depth() > 0).then_some(NoteKind::Move(if event.kind == MOVE {
                        Ply::PENDING
                    } else {
                        Ply::default()
                    }))?
                }
                NAG => NoteKind::Nag(event.detail.try_into().ok()?),
                SIGN => NoteKind::Sign(event.detail.try_into().ok()?),
                OPEN => plies.open().map(|()| NoteKind::Open)?,
                CLOSE => plies.close().map(|()| NoteKind::Close)?,
                _ => {
                    let text = if let Some(NoteKind::Unread(text)) = note { text } else { Span::default() };
                    NoteKind::Unread(self.unread.code(C::DECODES, &mut game.bytes, text)?)
                }
            };
            if C::DECODES {
                budget.spend(2)?;
                game.notes.push(crate::game::Note { after: played as u32, kind });
            }
        }
        None
    }

    #[inline]
    fn event_of(&self, note: Option<NoteKind>, template: u32) -> Event {
        let place = || self.places.get(&template).copied().unwrap_or(0);
        let (kind, detail) = match note {
            None => (ONWARD, 0),
            Some(NoteKind::Comment(_)) => (COMMENT, place()),
            Some(NoteKind::LineComment(_)) => (LINE_COMMENT, place()),
            Some(NoteKind::Move(ply)) => (if ply.played.is_some() { MOVE } else { NULL_MOVE }, 0),
            Some(NoteKind::Nag(nag)) => (NAG, nag.into()),
            Some(NoteKind::Sign(sign)) => (SIGN, sign.into()),
            Some(NoteKind::Open) => (OPEN, 0),
            Some(NoteKind::Close) => (CLOSE, 0),
            Some(NoteKind::Unread(_)) => (UNREAD, 0),
        };
        Event { kind, detail }
    }

    /// Where every move has the same sort of comment, each event is the one before last again.
    #[inline]
    fn code_event(&mut self, given: Event, mover: usize, stage: u64, at_end: bool, depth: usize) -> Event {
        let [last, guess, third, _] = self.history;
        let checked = self.run >= STEADY && stage > 1;
        let counter = &mut self.hits[if at_end { 0 } else { magnitude(self.run as u64) as usize }]
            [usize::from(guess.kind == ONWARD)];
        let mut event = guess;
        if !checked || !counter.code(&mut self.channel.coder, given == guess) {
            let place = mix(mix(stage, depth.min(2) as u64), u64::from(at_end) * 2 + u64::from(checked));
            let kinds = self.history.iter().fold(0, |kinds, event| kinds << 4 | u64::from(event.kind));
            let contexts = [
                mix(place, last.kind.into()),
                mix(place, kinds),
                mix(mix(place, mover as u64), u64::from(last.detail.min(64)) << 4 | u64::from(last.kind)),
            ];
            event = Event {
                kind: self.channel.pick(NOTE, [contexts[0], contexts[1], contexts[2]], ALL_KINDS, given.kind),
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
                event.detail = self.channel.number(NOTE_DETAIL, contexts, given.detail.into(), 8) as u32;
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

    /// The template that `place` names. A new one, which is `given`, has its text coded.
    fn code_template(&mut self, place: u32, mut given: u32) -> Option<u32> {
        if place > 0 {
            return self.used.get(place as usize - 1).copied();
        }
        let templates = &mut self.templates;
        let span = self.prose.code(
            C::DECODES,
            &mut templates.store,
            templates.spans.get(given as usize).copied().unwrap_or_default(),
        )?;
        if C::DECODES {
            given = templates.spans.len() as u32;
            templates.spans.push(span);
        } else {
            self.places.insert(given, self.used.len() as u32 + 1);
        }
        self.used.push(given);
        Some(given)
    }
}
