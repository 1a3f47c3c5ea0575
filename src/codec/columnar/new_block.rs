//! Builds a block: collects the streams game by game, and encodes them at the end.

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use super::columns::decode::usual_bits;
use super::columns::encode::{self, NewColumn};
use super::columns::encode_tags::NewTags;
use super::effort::MeasuredBlock;
use super::entropy::bits::BitWriter;
use super::entropy::strings::Effort;
use super::layout::encode_spellings::NewSpellings;
use super::layout::exceptions::{Exceptions, LINES, MARKS, PATTERNS};
use super::layout::fit_wrap;
use super::layout::irregular::{Irregular, IrregularGame};
use super::moves::PrefixCoder;
use super::suffixes::encode::NewComments;
use super::templates::discover::Draft;
use crate::bytes::wire;
use crate::container::{Block, Settings, Version};
use crate::game::{GameResult, Span, TerminationMarker};
use crate::lanes::step;
use crate::pgn::quick::games::{Parsed, ParsedGame};
use crate::pgn::quick::scanner::Movetext;
use crate::pgn::quick::style::{Form, Style, Wrap};
use crate::rules::ChessPosition;

#[derive(Default)]
pub(crate) struct NewBlock<'a> {
    /// The text of each game.
    pub(crate) texts: Vec<&'a [u8]>,
    /// Whether a game could not be added.
    is_spoilt: bool,
    all_plies: u64,
    unread_games: u64,
    tags: NewTags<'a>,
    styles: Vec<ArrayVec<u8, 6>>,
    lacks_numbers: bool,
    endings: Vec<Span>,
    ending_text: Vec<u8>,
    plies: Vec<i64>,
    bits: Vec<i64>,
    ends: Vec<Option<ChessPosition>>,
    moves: BitWriter,
    comments: NewComments,
    exceptions: Exceptions,
    spellings: NewSpellings,
    /// The line-wrapping rule of the last game with several lines.
    wrap: Wrap,
    coded: Vec<u8>,
}

/// The result of adding a game's moves: its style, how many plies were encoded, and its final position if known.
struct Added {
    style: Style,
    plies: usize,
    end: Option<ChessPosition>,
}

impl<'a> NewBlock<'a> {
    /// Adds the game with this index in a chunk. If `irregular` is `None`, the whole game is stored as one string.
    pub(crate) fn add<'p>(
        &mut self,
        text: &'a [u8],
        parsed: &'p Parsed<PrefixCoder>,
        irregular: Option<&Irregular<'a>>,
        index: usize,
        draft: &mut Draft<'p>,
    ) {
        let game = &parsed.games[index];
        let first_bit = self.moves.length;
        let ending = self.ending_text.len();
        self.exceptions.0.iter_mut().for_each(|exceptions| exceptions.begin_game());
        let added = match irregular.map(|all| (all, &all.games[index])) {
            Some((all, Some(own))) => self.add_spelled(text, game, all, own),
            Some((_, None)) => self.add_regular(text, parsed, game, draft),
            None => self.add_raw(&text[game.text.clone()]),
        };
        self.texts.push(&text[game.text.clone()]);
        let Some(Added { style, plies, end }) = added else {
            self.is_spoilt = true;
            return;
        };
        let general = game.general.as_ref().map(|general| &general.game);
        let scanned_plies = game.moves.as_ref().map_or(0, |(moves, _)| moves.places.len() - 1);
        self.all_plies += general.map_or(scanned_plies, |general| general.plies.len()) as u64;
        self.unread_games += u64::from(general.is_some_and(|general| general.problem.is_some()));
        self.plies.push(plies as i64);
        self.bits.push((self.moves.length - first_bit) as i64 - usual_bits(plies as i64));
        self.ends.push(end);
        self.endings.push(Span::since(ending, &self.ending_text));
        self.styles.push(style.to_bytes());
        self.lacks_numbers |= style.lacks_numbers;
    }

    fn add_raw(&mut self, text: &'a [u8]) -> Option<Added> {
        self.tags.add_game(text, &[])?;
        self.comments.add_raw(text)?;
        Some(Added { style: Style::raw(), plies: 0, end: None })
    }

    fn add_regular<'p>(
        &mut self,
        text: &'a [u8],
        parsed: &'p Parsed<PrefixCoder>,
        game: &ParsedGame,
        draft: &mut Draft<'p>,
    ) -> Option<Added> {
        if self.tags.add_game(text, &parsed.scanner.tags[game.tags.clone()]).is_none() {
            return self.add_raw(&text[game.text.clone()]);
        }
        let Some((moves, line)) = &game.moves else {
            self.comments.add_raw(&text[game.after_tags..game.text.end])?;
            return Some(Added { style: game.style, plies: 0, end: None });
        };
        self.add_moves(parsed, moves, *line, draft)?;
        let style = Style { wrap: self.fit_lines(parsed, moves), ..game.style };
        self.ending_text.extend_from_slice(moves.ending.of(&parsed.scanner.flat));
        self.ending_text.extend_from_slice(&text[moves.tail.clone()]);
        Some(Added { style, plies: moves.places.len() - 1, end: Some(parsed.lines[*line].position) })
    }

    fn add_spelled(
        &mut self,
        text: &'a [u8],
        game: &ParsedGame,
        all: &Irregular,
        own: &IrregularGame<'a>,
    ) -> Option<Added> {
        let reading = game.general.as_deref()?;
        let (source, codes, end) = all.source(own, reading)?;
        if self.tags.add_game(own.text, &own.tags).is_none() {
            return self.add_raw(&text[game.text.clone()]);
        }
        let mut spelled = source.spell(&mut self.spellings.patterns, self.wrap);
        codes.iter().for_each(|&code| self.moves.put_code(code));
        self.comments.add_game(spelled.suffixes(), &mut Draft::default())?;
        self.ending_text.extend_from_slice(spelled.ending());
        self.exceptions.0[LINES].items.append(&mut spelled.line_exceptions);
        self.wrap = if spelled.wrap == Wrap::default() { self.wrap } else { spelled.wrap };

        let marker = GameResult::of_tag(spelled.ending()).map_or(TerminationMarker::Missing, TerminationMarker::Given);
        let game = &reading.game;
        let is_whole =
            own.origin.is_some() && game.problem.is_none() && game.plies.len() == codes.len() && game.marker == marker;
        let style = Style {
            form: if is_whole { Form::Annotated } else { Form::RawMoves },
            origin: own.origin.unwrap_or_default(),
            counts_from_one: spelled.counts_from_one,
            wrap: spelled.wrap,
            spelling: Some(self.spellings.add(self.texts.len(), spelled.items)),
            ..Style::default()
        };
        Some(Added { style, plies: codes.len(), end: own.origin.map(|_| end) })
    }

    fn add_moves<'p>(
        &mut self,
        parsed: &'p Parsed<PrefixCoder>,
        moves: &Movetext,
        line: usize,
        draft: &mut Draft<'p>,
    ) -> Option<()> {
        let places = moves.places.start + 1..moves.places.end;
        let scanner = &parsed.scanner;
        parsed.coder.codes[places.clone()].iter().for_each(|&code| self.moves.put_code(code));
        if !parsed.checked.are_usual[line] {
            let marks = (0..)
                .zip(&scanner.words[places.clone()])
                .zip(parsed.steps(moves))
                .map(|((ply, word), step)| (ply, [word, step].map(|step| step.part(step::MARKS, 5))));
            self.exceptions.0[MARKS]
                .items
                .extend(marks.filter(|(_, [own, usual])| own != usual).map(|(ply, [own, _])| [ply, own]));
        }
        if moves.is_bare {
            return self.comments.add_bare(moves.places.len() as u32);
        }
        // The line has its final position by now.
        let plies = places.len();
        let black_is_next = parsed.lines[line].position.view.mover.is_black();
        let suffixes = scanner.suffixes[moves.places.clone()].iter().enumerate();
        let matters = |place: usize| place < plies && (plies - place).is_multiple_of(2) == black_is_next;
        self.comments.add_game(
            suffixes
                .map(|(place, suffix)| (suffix.text.of(&scanner.flat), matters(place).then_some(suffix.is_numbered))),
            draft,
        )
    }

    fn fit_lines(&mut self, parsed: &Parsed<PrefixCoder>, moves: &Movetext) -> Wrap {
        let breaks = &parsed.scanner.breaks[moves.breaks.clone()];
        if breaks.is_empty() {
            return if moves.flat.len() <= self.wrap.width.into() { self.wrap } else { Wrap::default() };
        }
        parsed.scanner.coded(moves, &mut self.coded);
        let starts = [moves.flat.start].into_iter().chain(breaks.iter().map(|end| end + 1));
        let lengths: Vec<usize> =
            starts.zip(breaks.iter().chain([&moves.flat.end])).map(|(start, end)| (end - start) as usize).collect();
        self.exceptions.0[LINES].items.extend(fit_wrap::fit(&mut self.wrap, &self.coded, &lengths));
        self.wrap
    }

    /// How many games have as many bits and the same pawns and pieces at their end as an earlier one.
    fn repeated_games(&self) -> usize {
        let ends = self.ends.iter().zip(&self.bits).filter_map(|(end, bits)| Some((end.as_ref()?.view.roles, bits)));
        ends.clone().count() - ends.collect::<FxHashSet<_>>().len()
    }

    /// Encodes the block. `None` if a game could not be added. The block is of format 3 unless it needs format 4.
    pub(crate) fn finish(mut self, mut settings: Settings, effort: Effort) -> Option<MeasuredBlock> {
        (!self.is_spoilt).then_some(())?;
        let games = self.texts.len();
        let repeated_games = self.repeated_games();
        let has_spellings = !self.spellings.is_empty();
        if has_spellings || self.lacks_numbers || self.tags.repeats_a_name() || effort > Effort::Quick {
            settings.version = settings.version.max(Version::Four);
        }
        let mut spellings = None;
        if has_spellings {
            let (stream, exceptions) = self.spellings.finish(games, effort);
            spellings = Some(stream);
            self.exceptions.0[PATTERNS] = exceptions;
        }
        let styles = NewColumn::of_texts(b"", false, self.styles.iter().map(|style| Some(style.as_slice())));
        let endings =
            NewColumn::of_texts(b"", false, self.endings.iter().map(|ending| Some(ending.of(&self.ending_text))));
        let plies = NewColumn::of_numbers(self.plies);
        let bits = NewColumn::of_numbers(self.bits);
        let (columns, tag_strings) = self.tags.finish(&self.ends, effort > Effort::Quick, |orders, tags| {
            encode::encode([orders, styles, endings, plies, bits].into_iter().chain(tags).collect(), effort)
        });
        let comments = self.comments.finish(effort);
        let [templates, _, lengths, strings, _, phrases] = comments.each_ref().map(Vec::len);
        let string_bytes =
            tag_strings + templates + lengths + strings + phrases + spellings.as_ref().map_or(0, Vec::len);
        let streams = [columns, self.moves.finish(), self.exceptions.encode(games, has_spellings)];
        let streams: Vec<_> = streams.into_iter().chain(comments).chain(spellings).collect();

        let mut checksum = crc32fast::Hasher::new();
        self.texts.iter().for_each(|text| checksum.update(text));
        let block = Block {
            games,
            plies: self.all_plies,
            unread_games: self.unread_games,
            text_bytes: self.texts.iter().map(|text| text.len()).sum(),
            text_checksum: checksum.finalize(),
            ..Block::new(settings, &[], wire::join(&streams))
        };
        Some(MeasuredBlock { block, string_bytes, repeated_games })
    }
}
