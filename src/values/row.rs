//! `Row`, which computes one game's values on demand and caches its parsed comments. Query conditions, tables, JSON
//! output and the methods of `Game` all use it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::time::Duration;

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;
use shakmaty::Color;

use super::time_control::Periods;
use super::{Date, Doubt, Doubts, Reading, Remark, TimeControl, evaluation, rating, timing};
use crate::encoding::Encoding;
use crate::game::{GameNumber, GameRef, GameResult};

pub(crate) struct Row<'a> {
    pub(crate) game: GameRef<'a>,
    pub(crate) number: Option<GameNumber>,
    /// The game's original text, if that was asked for.
    pub(crate) text: Option<&'a [u8]>,
    /// The name of the input that the game came from.
    pub(crate) source: Option<&'a str>,
    remarks: OnceCell<Cow<'a, [Remark]>>,
    readings: OnceCell<Vec<Reading>>,
    /// The doubts that have come up in the values computed so far.
    pub(crate) doubts: Cell<Doubts>,
    /// Set to the encoding once some text of the game has turned out not to be valid in it.
    pub(crate) misfit: Cell<Option<Encoding>>,
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn new(game: GameRef<'a>, number: Option<GameNumber>, text: Option<&'a [u8]>) -> Self {
        Self {
            game,
            number,
            text,
            source: None,
            remarks: OnceCell::new(),
            readings: OnceCell::new(),
            doubts: Cell::default(),
            misfit: Cell::default(),
        }
    }

    #[inline]
    pub(crate) fn of_source(self, source: Option<&'a str>) -> Self {
        Self { source, ..self }
    }

    /// Supplies remarks that are parsed already, so that the game's comments are not parsed again.
    #[inline]
    pub(crate) fn with_remarks(self, remarks: &'a [Remark]) -> Self {
        Self { remarks: Cow::from(remarks).into(), ..self }
    }

    /// Decodes some of the game's bytes, and notes in `misfit` if they are not valid in `encoding`.
    pub(crate) fn decode<'t>(&self, bytes: &'t [u8], encoding: Encoding) -> Cow<'t, str> {
        let (text, misfit) = encoding.decode(bytes);
        self.misfit.update(|earlier| earlier.or(misfit.then_some(encoding)));
        text
    }

    /// The tags' names and values, decoded. Of a repeated tag, only the first is given.
    pub(crate) fn tags(&self, encoding: Encoding) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> {
        /// With more tags than this, a set finds the repeated ones.
        const FEW: usize = 32;
        let mut few = ArrayVec::<_, FEW>::new();
        let mut more = FxHashSet::default();
        let tags = self
            .game
            .tags()
            .filter(move |&(name, _)| !few.contains(&name) && (few.try_push(name).is_ok() || more.insert(name)));
        tags.map(move |(name, value)| match value {
            Cow::Borrowed(value) => (self.decode(name, encoding), self.decode(value, encoding)),
            Cow::Owned(value) => (self.decode(name, encoding), self.decode(&value, encoding).into_owned().into()),
        })
    }

    fn doubt(&self, doubt: Doubt) {
        self.doubts.update(|doubts| doubts.with(doubt));
    }

    fn remarks(&self) -> &[Remark] {
        self.remarks.get_or_init(|| {
            let mut remarks = Vec::new();
            Remark::of_game(self.game, &mut remarks);
            remarks.into()
        })
    }

    /// A reading for each ply, with only its clock and its stated time. `readings` adds the evaluations.
    pub(crate) fn times(&self) -> Vec<Reading> {
        let mut readings = vec![Reading::default(); self.game.plies.len()];
        timing::fill(self.game, self.remarks(), &mut readings, |doubt| self.doubt(doubt));
        readings
    }

    pub(crate) fn readings(&self) -> &[Reading] {
        self.readings.get_or_init(|| {
            let mut readings = self.times();
            evaluation::fill(self.game, self.remarks(), &mut readings, |doubt| self.doubt(doubt));
            readings
        })
    }

    /// Whether the game has any score, also one whose value is in doubt.
    pub(crate) fn has_scores(&self) -> bool {
        evaluation::has_any(self.game, self.remarks())
    }

    pub(crate) fn times_spent(&self) -> Vec<Option<Duration>> {
        let readings = self.times();
        let mut spent: Vec<_> = readings.iter().map(|reading| reading.elapsed).collect();
        for side in Color::ALL.into_iter().filter(|_| readings.iter().any(|reading| reading.clock.is_some())) {
            if let Some(periods) = self.periods(side) {
                timing::spend(self.game, side, &periods, &readings, &mut spent, |doubt| self.doubt(doubt));
            }
        }
        spent
    }

    fn periods(&self, side: Color) -> Option<Periods> {
        timing::proven(self.game, side, || self.remarks()).transpose()?.map_err(|doubt| self.doubt(doubt)).ok()
    }

    /// Whether `time_control` needs the game's clocks as well as its tags, to tell minutes from seconds.
    pub(crate) fn time_control_needs_clocks(&self) -> bool {
        let periods = |side| timing::tagged(self.game, side).ok().flatten();
        Color::ALL.into_iter().filter_map(periods).any(|periods| timing::may_be_minutes(self.game, &periods))
    }

    pub(crate) fn time_control(&self) -> Option<TimeControl> {
        let [white, black] = Color::ALL.map(|side| Some(self.periods(side)?.all[0]));
        if white != black {
            self.doubt(Doubt::TimeOdds);
        }
        white.filter(|_| white == black)
    }

    /// What a side's clock starts with.
    pub(super) fn base_time(&self, side: Color) -> Option<Duration> {
        Some(self.periods(side)?.all[0].base)
    }

    pub(crate) fn has_clocks(&self) -> bool {
        self.times().iter().any(|reading| reading.clock.is_some())
    }

    /// From `UTCDate` and `UTCTime`: a whole date, and the seconds since its midnight.
    pub(super) fn moment(&self) -> Option<(Date, u32)> {
        let date = Date::parse(self.game.value("UTCDate")?).filter(|date| date.day.is_some())?;
        Some((date, super::date::time_of_day(self.game.value("UTCTime")?.trim_ascii())?.0))
    }

    pub(crate) fn rating(&self, side: Color) -> Option<u32> {
        self.game.value(side.fold_wb("WhiteElo", "BlackElo")).and_then(rating).filter(|&rating| rating > 0)
    }

    /// The value of `Date`, or of `UTCDate` if that says more.
    pub(crate) fn date_tag(&self) -> Option<&'a [u8]> {
        let known_parts = |text: &&[u8]| Date::parse(text).map(|date| (date.day.is_some(), date.month.is_some()));
        match [self.game.value("UTCDate"), self.game.value("Date")] {
            [Some(utc), Some(own)] => std::cmp::max_by_key(utc, own, known_parts).into(),
            [utc, own] => own.or(utc),
        }
    }

    pub(crate) fn date(&self) -> Option<Date> {
        let (date, is_ambiguous) = Date::read(self.date_tag()?)?;
        if is_ambiguous {
            self.doubt(Doubt::DateOrder);
        }
        Some(date)
    }

    pub(crate) fn result(&self) -> GameResult {
        if self.game.contradicts_its_result() {
            self.doubt(Doubt::Result);
        }
        self.game.outcome()
    }
}
