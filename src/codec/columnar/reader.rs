//! Reads a block's games into batches. It first finds the games that a search wants, and decodes only the wanted
//! columns.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::columns::decode::{ENDINGS, FIRST_TAG, ORDERS};
use super::common_openings;
use super::contents::Contents;
use super::fault::{Decoded, OrFault, Stream};
use super::layout::exceptions::LINES;
use super::moves::{FailedOpenings, StepRun, decode, have_runs, sift};
use super::outcomes::Outcomes;
use super::suffixes::decode::Values;
use super::suffixes::remarks::RemarkPlans;
use super::tag_values::bad_start;
use super::text::restore::{PAGE_GAMES, UNWRITABLE, restore};
use super::text::writer::Writer;
use crate::batch::{Batch, GameEntry, add_general, general_reading, set_plies};
use crate::bytes::text_output::{Out, SLACK};
use crate::codec::{BlockReader, CommonOpening, Verdict, Wanted, Watch};
use crate::container::Block;
use crate::error::Result;
use crate::game::{Annotation, Depth, GameResult, Ply, Span, Start, Tag, TerminationMarker};
use crate::lanes::mainline::Mainline;
use crate::lanes::step::{ILLEGAL, Step};
use crate::parallel::locked;
use crate::pgn::quick::style::{Form, Origin};
use crate::pgn::quick::suffix;

/// The first size of the buffer that a game is written to, in bytes. Most games take less.
const FIRST_ROOM: usize = 1 << 15;

pub(crate) struct Reader<'a> {
    contents: Contents<'a>,
    /// The indices of the wanted games. `taken` counts the pages of `PAGE_GAMES` of them that have been handed out.
    games: Vec<usize>,
    taken: AtomicUsize,
    depth: Depth,
    wants_text: bool,
    /// Whether the value of a wanted tag needs the game's final position.
    has_positions: bool,
    /// The wanted tags: each one's column and side, and where its name lies in `names`.
    tags: Vec<(usize, usize, Span)>,
    names: Vec<u8>,
    /// If several tags are wanted: for each tag order of the block, its wanted tags as indices into `tags`.
    orders: Vec<Vec<usize>>,
    markers: Vec<TerminationMarker>,
    /// If there are any, only the games that have one of them are wanted.
    runs: Vec<StepRun>,
    /// Scratch buffers that no thread is using, kept for the next batch.
    idle: Mutex<Vec<Memory>>,
}

#[derive(Default)]
struct Memory {
    lines: Vec<Mainline>,
    steps: Vec<Step>,
    /// Room for what is written for one game.
    room: Vec<u8>,
    plans: RemarkPlans,

    failed_openings: FailedOpenings,
}

/// Calls `add` to add a game to `batch`, with `room` as its scratch buffer. After a failure it rolls the batch back and
/// tries a larger buffer, until one of `most` bytes has failed. Gives how many bytes `add` has written.
#[inline(always)]
fn with_room(
    room: &mut Vec<u8>,
    most: usize,
    batch: &mut Batch,
    mut add: impl FnMut(&mut Batch, &mut Out) -> Option<()>,
) -> Decoded<usize> {
    let lengths = batch.lengths();
    loop {
        let mut out = Out { bytes: room, at: 0 };
        if add(batch, &mut out).is_some() {
            return Ok(out.at);
        }
        (room.len() < most + SLACK).then_some(()).or_fault(Stream::Text, UNWRITABLE)?;
        batch.truncate(lengths);
        *room = vec![0; (8 * room.len()).clamp(FIRST_ROOM, FIRST_ROOM + most)];
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(block: &'a Block, wanted: Wanted) -> Decoded<Self> {
        let mut reader = Self {
            contents: Contents::new(block)?,
            games: Vec::new(),
            taken: AtomicUsize::new(0),
            depth: wanted.depth,
            wants_text: false,
            has_positions: false,
            tags: Vec::new(),
            names: Vec::new(),
            orders: Vec::new(),
            markers: Vec::new(),
            runs: Vec::new(),
            idle: Mutex::default(),
        };
        reader.contents.decode_styles()?;
        reader.start(&wanted).map(|()| reader)
    }

    /// Goes to the first wanted game, and decodes the wanted columns that are not decoded yet.
    fn start(&mut self, wanted: &Wanted) -> Decoded<()> {
        self.tags.clear();
        self.names.clear();
        self.orders.clear();
        self.has_positions = false;
        for place in FIRST_TAG..self.contents.columns.all.len() {
            let names = self.contents.columns.all[place].tag_names();
            for (side, name) in names.iter().enumerate().filter(|(_, name)| (wanted.tags)(name)) {
                self.has_positions |= self.contents.decode_tag(place)?;
                self.tags.push((place, side, Span::push(&mut self.names, name)));
            }
        }
        self.games = (0..).zip(&wanted.games).filter(|&(_, &is_wanted)| is_wanted).map(|(game, _)| game).collect();
        self.taken = AtomicUsize::new(0);
        self.depth = if self.has_positions { wanted.depth.max(Depth::Mainline) } else { wanted.depth };
        self.wants_text = wanted.text;
        self.runs = wanted.runs.iter().map(StepRun::new).collect();
        self.decode(wanted.markers)
    }

    fn decode(&mut self, wants_markers: bool) -> Decoded<()> {
        let has_general = self.games.iter().any(|&game| self.contents.style(game).form >= self.least_general_form());
        if self.wants_text || self.depth >= Depth::Annotations || has_general {
            self.contents.decode_text()?;
        } else if self.depth == Depth::Remarks {
            self.contents.decode_comments()?;
        }
        if self.depth >= Depth::Shapes {
            self.contents.decode_shapes()?;
            let block = self.contents.block;
            if self.contents.fens.is_some() && self.games.iter().any(|&game| self.contents.has_lost_start(game)) {
                restore(block, false).ok().filter(|(text, _)| block.is_its_text(text)).ok_or_else(bad_start)?;
            }
        }
        if self.depth >= Depth::Shapes && wants_markers {
            self.contents.decode_column(ENDINGS)?;
            let endings = &self.contents.columns.all[ENDINGS].templates;
            let marker = |number| {
                GameResult::of_tag(endings.plain(number).unwrap_or_default())
                    .map_or(TerminationMarker::Missing, TerminationMarker::Given)
            };
            self.markers = (0..endings.len() as u32).map(marker).collect();
        }
        if self.tags.len() > 1 {
            self.contents.decode_column(ORDERS)?;
            let orders = &self.contents.columns.all[ORDERS].templates;
            let place =
                |&byte: &u8| self.tags.iter().position(|&(column, side, _)| 2 * column + side == usize::from(byte));
            self.orders = (0..orders.len() as u32)
                .map(|order| orders.plain(order).unwrap_or_default().iter().take(256).filter_map(place).collect())
                .collect();
        }
        Ok(())
    }

    /// The first `Form` that the columns cannot serve at this depth. Games of that form or a later one are written out
    /// as text and parsed by the general reader.
    fn least_general_form(&self) -> Form {
        match self.depth {
            Depth::Tags => Form::Raw,
            Depth::Shapes | Depth::Mainline => Form::RawMoves,
            _ => Form::Annotated,
        }
    }

    #[inline]
    fn is_general(&self, game: usize) -> bool {
        let style = self.contents.style(game);
        // The columns have a blank where a comment has a line break.
        let may_break_comments = || style.wrap.kinds & 1 == 1 || !self.contents.exceptions.0[LINES].of(game).is_empty();
        style.form >= self.least_general_form() || self.depth >= Depth::Annotations && may_break_comments()
    }

    /// Adds a game with its wanted tags and, from `Depth::Shapes` on, its start, its termination marker and
    /// placeholders for up to `most_plies` plies. `out` is a scratch buffer.
    #[inline]
    fn add_head(
        &self,
        batch: &mut Batch,
        game: usize,
        most_plies: usize,
        end: Option<&Mainline>,
        out: &mut Out,
    ) -> Option<()> {
        let contents = &self.contents;
        let first_tag = batch.tags.len();
        let first_ply = batch.plies.len();
        let order = self
            .orders
            .get(contents.columns.all[ORDERS].template(game) as usize)
            .map_or(&[0][..self.tags.len().min(1)], Vec::as_slice);
        for &(column, side, name) in order.iter().map(|&place| &self.tags[place]) {
            let column = &contents.columns.all[column];
            let start = out.at;
            if column.template(column.slot(game, side)) != u32::MAX {
                contents.write_value(column, game, side, end.map(|line| &line.position), out);
                batch.tags.push(Tag { name, value: Span::push(&mut batch.bytes, out.since(start)?) });
            }
        }
        let place =
            batch.games.push_mut(GameEntry { index: game, tags: first_tag..batch.tags.len(), ..GameEntry::default() });
        if self.depth >= Depth::Shapes {
            let origin = contents.style(game).origin;
            if origin != Origin::default() {
                place.start = Start::new(Ok(contents.own_start(game, origin)?.into()));
            }
            place.marker =
                self.markers.get(contents.columns.all[ENDINGS].template(game) as usize).copied().unwrap_or_default();
            place.plies = first_ply..first_ply + most_plies.min(contents.plies[game] as usize);
            batch.plies.resize(place.plies.end, Ply::PENDING);
        }
        Some(())
    }

    fn start_batch(&self, batch: &mut Batch) {
        batch.clear();
        batch.bytes.extend_from_slice(&self.names);
    }

    /// Filters `games` by `watch`, first by their tags and then by their positions. Gives each game that stays, in
    /// order, with how many of its plies to decode. Games for the general reader always stay.
    fn sift(
        &self,
        games: &[usize],
        watch: &mut dyn Watch,
        batch: &mut Batch,
        Memory { lines, room, failed_openings, .. }: &mut Memory,
    ) -> Decoded<Vec<[usize; 2]>> {
        let mut staying = Vec::new();
        let is_blind = !watch.reads_games();
        let further = watch.further_plies();
        lines.clear();
        for &game in games {
            let mut verdict = Verdict::Match;
            if !self.is_general(game) {
                let contents = &self.contents;
                let is_usual = || contents.style(game).origin == Origin::default();
                if failed_openings.holds(contents.streams[1], contents.first_bits[game], contents.plies[game])
                    && is_usual()
                {
                    continue;
                }
                if !is_blind {
                    self.start_batch(batch);
                    with_room(room, self.contents.block.text_bytes, batch, |batch, out| {
                        self.add_head(batch, game, usize::MAX, None, out)
                    })?;
                }
                verdict = watch.begin(game, batch.games.first().map(|place| batch.game(place)));
            }
            match verdict {
                Verdict::Open => lines.push(self.contents.mainline(game)?),
                Verdict::Match => staying.push([game, if further == 0 { 0 } else { usize::MAX }]),
                Verdict::NoMatch => {}
            }
        }
        let matches = sift(self.contents.streams[1], lines, watch, failed_openings);
        staying.extend(
            matches.into_iter().map(|[game, ply]| [game, if further == 0 { 0 } else { ply.saturating_add(further) }]),
        );
        staying.sort_unstable();
        Ok(staying)
    }

    fn fill(
        &self,
        games: &[usize],
        batch: &mut Batch,
        watch: Option<&mut dyn Watch>,
        memory: &mut Memory,
    ) -> Decoded<()> {
        let contents = &self.contents;
        let reads_positions = |watch: &dyn Watch| {
            self.has_positions && self.tags.iter().any(|&(.., name)| watch.reads_tag(name.of(&self.names)))
        };
        let mut games = match watch.filter(|watch| self.depth >= Depth::Mainline && !reads_positions(*watch)) {
            Some(watch) => self.sift(games, watch, batch, memory)?,
            None => {
                games.iter().map(|&game| [game, if self.depth >= Depth::Mainline { usize::MAX } else { 0 }]).collect()
            }
        };
        let Memory { lines, steps, room, plans, .. } = memory;
        if !self.runs.is_empty() {
            lines.clear();
            games.iter().try_for_each(|&[game, _]| contents.mainline(game).map(|line| lines.push(line)))?;
            let mut have_runs = have_runs(contents.streams[1], lines, &self.runs, steps).into_iter();
            games.retain(|&[game, _]| have_runs.next() == Some(true) || contents.style(game).form >= Form::RawMoves);
        }
        lines.clear();
        for &[game, plies] in &games {
            if self.wants_text || self.has_positions || self.depth > Depth::Mainline || self.is_general(game) {
                lines.push(contents.mainline(game)?);
            } else if plies > 0 {
                lines.push(contents.mainline(game).map(|line| Mainline { plies: line.plies.min(plies), ..line })?);
            }
        }
        decode(contents.streams[1], lines, self.depth >= Depth::Mainline, steps);
        self.start_batch(batch);
        let mut lines = lines.iter().peekable();
        let mut steps = steps.as_mut_slice();
        let mut writer = None;
        let mut values = Values::default();
        let mut budget = 3 * contents.block.text_bytes;
        for [game, plies] in games {
            let line = lines.next_if(|line| line.index == game);
            let is_general = self.is_general(game);
            let steps = line.and_then(|line| steps.split_off_mut(..line.plies + 1)?.get_mut(1..)).unwrap_or_default();
            if self.depth >= Depth::Mainline
                && !is_general
                && steps.iter().fold(0, |all, step| all | step.0) & ILLEGAL != 0
            {
                return Err(Stream::Moves.fault("a game has an illegal move"));
            }
            let used = with_room(room, budget, batch, |batch, out| {
                if self.wants_text || is_general {
                    writer.get_or_insert_with(|| Writer::new(contents)).write(line?, steps, out)?;
                }
                let text = if self.wants_text { Some(batch.push_text(out.since(0)?)) } else { None };
                if is_general {
                    return out.since(0).map(|own| add_general(batch, game, &general_reading(own), self.depth, text));
                }
                // A game that is wanted only up to the move after its match ends there.
                let most_plies = if plies > 0 && self.depth == Depth::Mainline { steps.len() } else { usize::MAX };
                self.add_head(batch, game, most_plies, line, out)?;
                let place = batch.games.last_mut()?;
                place.text = text;
                if let Some(line) = line.filter(|_| self.depth >= Depth::Mainline) {
                    set_plies(&mut batch.plies[place.plies.clone()], steps);
                    place.end = (steps.len() == contents.plies[game] as usize).then_some(line.position);
                }
                match self.depth {
                    Depth::Remarks => plans.read(&contents.comments, game, &mut values, out, &mut batch.remarks),
                    Depth::Annotations | Depth::Text => self.add_annotations(batch, game, &mut values, out),
                    _ => Some(()),
                }
            });
            budget = budget.checked_sub(used?).or_fault(Stream::Text, UNWRITABLE)?;
        }
        Ok(())
    }

    fn add_annotations<'c>(
        &'c self,
        batch: &mut Batch,
        game: usize,
        values: &mut Values<'c>,
        out: &mut Out,
    ) -> Option<()> {
        let comments = &self.contents.comments;
        let first = batch.annotations.len();
        let mut after = 0;
        comments.values(game, values);
        for run in comments.runs.of(game) {
            let parts = comments.templates.parts(run.id / 2);
            for after in (after..after + run.length).take_while(|_| comments.templates.plain(run.id / 2) != Some(b"")) {
                let start = out.at;
                values.write(&comments.templates, parts, out);
                let text = Span::push(&mut batch.bytes, out.since(start)?);
                batch.annotations.extend(
                    suffix::annotations(text.of(&batch.bytes), text.start as usize)
                        .map(|kind| Annotation { after, kind }),
                );
            }
            after += run.length;
        }
        batch.games.last_mut().map(|place| place.annotations = first..batch.annotations.len())
    }
}

impl BlockReader for Reader<'_> {
    fn next(&self, batch: &mut Batch, watch: Option<&mut dyn Watch>) -> Result<bool> {
        let games = self.games.chunks(PAGE_GAMES).nth(self.taken.fetch_add(1, Ordering::Relaxed));
        let mut memory = locked(&self.idle).pop().unwrap_or_default();
        batch.clear();
        games
            .map_or(Ok(()), |games| self.fill(games, batch, watch, &mut memory))
            .map_err(|fault| fault.in_block(self.contents.block))?;
        locked(&self.idle).push(memory);
        Ok(games.is_some())
    }

    fn restart(&mut self, wanted: &Wanted) -> Result<bool> {
        self.start(wanted).map(|()| true).map_err(|fault| fault.in_block(self.contents.block))
    }

    fn take_common_openings(&mut self, watch: &mut dyn Watch, earlier: u64) -> Vec<CommonOpening> {
        let Some(outcomes) = Outcomes::new(&self.contents, &self.markers) else { return Vec::new() };
        let mut idle = locked(&self.idle);
        let failed = &mut idle.push_mut(Memory::default()).failed_openings;
        common_openings::take(&self.contents, &outcomes, &mut self.games, watch, failed, earlier)
    }

    fn keep_distinct(&mut self) -> Option<Vec<[usize; 2]>> {
        let columns = &self.contents.columns.all;
        let mut firsts = FxHashMap::default();
        let mut repeats = Vec::new();
        let has_references = |place: usize| {
            (0..columns[place].templates.len() as u32)
                .flat_map(|number| columns[place].templates.fields(number))
                .any(|field| !field.is_number())
        };
        (self.depth == Depth::Tags
            && !self.contents.has(Form::Raw)
            && !self.tags.iter().any(|&(place, ..)| has_references(place)))
        .then_some(())?;
        // Partition refinement: games start in one class, which is split by each tag's template and then by each of its
        // numbers. A class is numbered by its first game.
        let mut classes = vec![0u32; self.games.len()];
        for &(place, side, _) in &self.tags {
            let column = &columns[place];
            for part in (usize::from(column.templates.len() == 1 && !column.ids.contains(&0))..=column.numbers.len())
                .map(|part| part.checked_sub(1))
            {
                firsts.clear();
                for ((own, class), &game) in (0..).zip(&mut classes).zip(&self.games) {
                    let slot = column.slot(game, side);
                    *class = *firsts
                        .entry((*class, part.map_or(column.template(slot).into(), |field| column.number(field, slot))))
                        .or_insert(own);
                }
            }
        }
        let all = std::mem::take(&mut self.games);
        for (&game, class) in all.iter().zip(classes) {
            if all[class as usize] == game { self.games.push(game) } else { repeats.push([game, all[class as usize]]) }
        }
        Some(repeats)
    }
}
