//! Chunks of PGN to blocks.

use super::bits::BitWriter;
use super::column::usual_bits;
use super::contents::MOST_GAMES;
use super::discover::Draft;
use super::encode_column::{self, NewColumn};
use super::encode_comments::NewComments;
use super::encode_tags::NewTags;
use super::exceptions::{Exceptions, LINES, MARKS};
use super::parsed::{Parsed, ParsedGame};
use super::scan::Movetext;
use super::style::{Style, Wrap};
use super::{fit_wrap, restore, step, strings};
use crate::bytes::wire;
use crate::codec::Attempt;
use crate::container::{Block, Settings};
use crate::game::Span;
use crate::pgn::{Chunk, Holds};
use crate::rules::ChessPosition;

#[derive(Default)]
struct NewBlock<'a> {
    /// The text of each game.
    texts: Vec<&'a [u8]>,
    /// Whether a game could not be added.
    is_spoilt: bool,
    all_plies: u64,
    unread_games: u64,
    tags: NewTags<'a>,
    styles: Vec<[u8; 5]>,
    endings: Vec<Span>,
    ending_text: Vec<u8>,
    plies: Vec<i64>,
    bits: Vec<i64>,
    ends: Vec<Option<ChessPosition>>,
    moves: BitWriter,
    comments: NewComments,
    exceptions: Exceptions,
    /// The rule of the last game with several lines.
    wrap: Wrap,
    coded: Vec<u8>,
}

impl<'a> NewBlock<'a> {
    fn add<'p>(&mut self, text: &'a [u8], parsed: &'p Parsed, game: &ParsedGame, draft: &mut Draft<'p>) -> Option<()> {
        let (mut style, mut moves, mut rest) = (game.style, game.moves.as_ref(), game.after_tags);
        if self.tags.add_game(text, &parsed.scanner.tags[game.tags.clone()]).is_none() {
            (style, moves, rest) = (Style::raw(), None, game.text.start);
            self.tags.add_game(text, &[])?;
        }
        let (first_bit, ending) = (self.moves.length, self.ending_text.len());
        self.exceptions.0.iter_mut().for_each(|exceptions| exceptions.begin_game());
        match moves {
            Some((moves, line)) => {
                self.add_moves(parsed, moves, *line, draft)?;
                style.wrap = self.fit_lines(parsed, moves);
                self.ending_text
                    .extend([moves.ending.of(&parsed.scanner.flat), &text[moves.tail.clone()]].into_iter().flatten());
            }
            None => self.comments.add_raw(&text[rest..game.text.end])?,
        }
        let (general, plies) = (
            game.general.as_ref().map(|general| &general.0),
            game.moves.as_ref().map_or(0, |(moves, _)| moves.places.len() - 1),
        );
        self.all_plies += general.map_or(plies, |general| general.plies.len()) as u64;
        self.unread_games += u64::from(general.is_some_and(|general| general.problem.is_some()));
        let plies = moves.map_or(0, |_| plies as i64);
        self.plies.push(plies);
        self.bits.push((self.moves.length - first_bit) as i64 - usual_bits(plies));
        self.ends.push(moves.map(|&(_, line)| parsed.lines[line].position));
        self.endings.push(Span::since(ending, &self.ending_text));
        self.styles.push(style.to_bytes());

        Some(())
    }

    fn add_moves<'p>(
        &mut self,
        parsed: &'p Parsed,
        moves: &Movetext,
        line: usize,
        draft: &mut Draft<'p>,
    ) -> Option<()> {
        let (places, scanner) = (moves.places.start + 1..moves.places.end, &parsed.scanner);
        parsed.encoded.codes[places.clone()].iter().for_each(|&code| self.moves.put_code(code));
        if !parsed.encoded.are_usual[line] {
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
        let (plies, black_is_next) = (places.len(), parsed.lines[line].position.view.mover.is_black());
        let suffixes = scanner.suffixes[moves.places.clone()].iter().enumerate();
        let matters = |place: usize| place < plies && (plies - place).is_multiple_of(2) == black_is_next;
        self.comments.add_game(
            suffixes
                .map(|(place, suffix)| (suffix.text.of(&scanner.flat), matters(place).then_some(suffix.is_numbered))),
            draft,
        )
    }

    fn fit_lines(&mut self, parsed: &Parsed, moves: &Movetext) -> Wrap {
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

    /// The block, or its games if it would not restore.
    fn finish(self, settings: Settings, check: bool) -> Result<Block, Chunk> {
        let texts = self.texts.clone();
        let block = (!self.is_spoilt).then(|| self.encode(settings));
        block.filter(|block| !check || restore::gives(block, &texts)).ok_or_else(|| {
            let ends = texts.iter().scan(0, |end, text| {
                *end += text.len();
                Some(*end)
            });
            Chunk::new(texts.concat(), Holds::Games(ends.collect()))
        })
    }

    fn encode(self, settings: Settings) -> Block {
        let styles = NewColumn::of_texts(b"", false, self.styles.iter().map(|style| Some(style.as_slice())));
        let endings =
            NewColumn::of_texts(b"", false, self.endings.iter().map(|ending| Some(ending.of(&self.ending_text))));
        let (plies, bits) = (NewColumn::of_numbers(self.plies), NewColumn::of_numbers(self.bits));
        let columns = self.tags.finish(&self.ends, |orders, tags| {
            encode_column::encode([orders, styles, endings, plies, bits].into_iter().chain(tags).collect())
        });
        let streams = [columns, self.moves.finish(), self.exceptions.encode(self.texts.len())]
            .into_iter()
            .chain(self.comments.finish());
        let block = Block::new(settings, &[], wire::join(&streams.collect::<Vec<_>>()));
        let mut checksum = crc32fast::Hasher::new();
        self.texts.iter().for_each(|text| checksum.update(text));
        Block {
            games: self.texts.len(),
            plies: self.all_plies,
            unread_games: self.unread_games,
            text_bytes: self.texts.iter().map(|text| text.len()).sum(),
            text_checksum: checksum.finalize(),
            ..block
        }
    }
}

fn text_block(text: &[u8], settings: Settings) -> Block {
    Block::new(settings, text, strings::pack(text))
}

pub(super) fn pack(chunks: &[Chunk], settings: Settings, check: bool) -> Attempt {
    let mut attempt = Attempt { blocks: Vec::new(), findings: Vec::new() };
    let mut parsed = Parsed::new();
    let mut new = NewBlock::default();
    let end_block = |new: NewBlock| (!new.texts.is_empty()).then(|| new.finish(settings, check));
    for chunk in chunks {
        attempt.findings.push(parsed.read(chunk));
        let text = chunk.text.as_slice();
        let mut draft = Draft::default();
        for game in &parsed.games {
            new.is_spoilt |= new.add(text, &parsed, game, &mut draft).is_none();
            new.texts.push(&text[game.text.clone()]);
            if new.texts.len() == MOST_GAMES {
                attempt.blocks.extend(end_block(std::mem::take(&mut new)));
            }
        }
        let end = parsed.games.last().map_or(0, |last| last.text.end);
        if end < text.len() {
            attempt.blocks.extend(end_block(std::mem::take(&mut new)));
            attempt.blocks.push(Ok(text_block(&text[end..], settings)));
        }
    }
    attempt.blocks.extend(end_block(new));
    attempt
}
