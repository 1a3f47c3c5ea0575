//! Prepares the games that the quick reader rejects, or would store at a high cost, to be stored with a spelling. Their
//! moves come from the general reader, and are encoded as bits like those of any other game.

use super::spell::GameToSpell;
use crate::codec::columnar::moves::PrefixCoder;
use crate::game::{Game, Span, Tag};
use crate::lanes::check_san::{CheckedMoves, check_san};
use crate::lanes::mainline::Mainline;
use crate::lanes::step::{MARKS, Step};
use crate::pgn::quick::games::{Parsed, ParsedGame, plies_before, read_start};
use crate::pgn::quick::scanner::{MOST_TAGS, Movetext, is_plain};
use crate::pgn::quick::style::{Form, NUMBERS, Origin};
use crate::pgn::quick::suffix::{Piece, pieces};
use crate::pgn::{self, Reading, TagPlace};
use crate::rules::ChessPosition;

pub(crate) struct IrregularGame<'a> {
    pub(crate) text: &'a [u8],
    places: Vec<TagPlace>,
    /// The tags, with spans into the game's own text.
    pub(crate) tags: Vec<Tag>,
    /// How the start position is given. `None` if a block cannot represent it.
    pub(crate) origin: Option<Origin>,
    first_ply: usize,
    /// The index of its mainline in `Irregular::lines`, and that of its first move in `Irregular::words`.
    line: usize,
    first_step: usize,
}

/// The irregular games of a chunk. Their moves are encoded side by side.
#[derive(Default)]
pub(crate) struct Irregular<'a> {
    words: Vec<Step>,
    lines: Vec<Mainline>,
    checked: CheckedMoves,
    coder: PrefixCoder,
    starter: Game,
    /// One entry for each game of the chunk: `None` unless the game gets a spelling.
    pub(crate) games: Vec<Option<IrregularGame<'a>>>,
}

/// Whether a game that the quick reader has accepted is better stored with a spelling: it has many moves with unusual
/// marks, move numbers in an unknown form, or very short lines.
fn has_costly_layout(parsed: &Parsed<PrefixCoder>, game: &ParsedGame, moves: &Movetext, line: usize) -> bool {
    let scanner = &parsed.scanner;
    let plies = moves.places.len() - 1;
    let has_other_marks = || {
        let words = &scanner.words[moves.places.start + 1..moves.places.end];
        let others =
            words.iter().zip(parsed.steps(moves)).filter(|(word, step)| word.part(MARKS, 5) != step.part(MARKS, 5));
        // A game with a spelling is slower to read for its comments.
        others.count() > if moves.is_bare { 2 } else { 2 + plies / 8 }
    };
    // Move numbers in another form have become part of the suffixes.
    let has_numbers_as_words = || {
        let suffixes = scanner.suffixes[moves.places.clone()].iter();
        let mut all = suffixes.flat_map(|suffix| pieces(suffix.text.of(&scanner.flat)));
        all.any(|(piece, text)| piece == Piece::Word && text[0].is_ascii_digit())
    };
    let has_short_lines = moves.breaks.len() > 3 && moves.flat.len() < 32 * moves.breaks.len();
    !parsed.checked.are_usual[line] && has_other_marks()
        || game.style.form == Form::Annotated && has_numbers_as_words()
        || has_short_lines
}

impl<'a> Irregular<'a> {
    pub(crate) fn new(text: &'a [u8], parsed: &mut Parsed<PrefixCoder>) -> Self {
        let mut all = Self::default();
        for index in 0..parsed.games.len() {
            let game = &parsed.games[index];
            let is_irregular =
                game.moves.as_ref().is_none_or(|(moves, line)| has_costly_layout(parsed, game, moves, *line));
            let own = is_irregular.then(|| all.add(text, &mut parsed.games[index])).flatten();
            all.games.push(own);
        }
        check_san(&all.words, &mut all.lines, &mut all.checked, &mut all.coder);
        all
    }

    /// Queues a game's moves for encoding, and makes sure that `game.general` is set. `None` if the game cannot have a
    /// spelling.
    fn add(&mut self, text: &'a [u8], game: &mut ParsedGame) -> Option<IrregularGame<'a>> {
        let text = Some(&text[game.text.clone()]).filter(|text| is_plain(text))?;
        let reading = match &mut game.general {
            Some(reading) => reading,
            general => general.insert(Box::new(pgn::read(text)?)),
        };
        let places = reading.tag_places(text);
        let is_whole = places.len() == reading.game.tags.len() && reading.length() == text.len();
        (is_whole && places.len() <= MOST_TAGS).then_some(())?;
        let span = |range: &std::ops::Range<usize>| Span { start: range.start as u32, end: range.end as u32 };
        let tags: Vec<Tag> = places.iter().map(|tag| Tag { name: span(&tag.name), value: span(&tag.value) }).collect();

        let start = read_start(text, &tags, &mut self.starter);
        let position = start.as_ref().map_or_else(ChessPosition::usual, |&(.., position)| position);
        let first_step = self.words.len() + 1;
        let moves = reading.game.moves().map_while(|played| played).take(start.as_ref().map_or(0, |_| 2 * NUMBERS - 1));
        self.words.extend([Step::default()].into_iter().chain(moves.map(Step::naming)));
        self.lines.push(Mainline::new(0, 0, self.words.len() - first_step, position));
        Some(IrregularGame {
            text,

            places,
            tags,
            origin: start.map(|(_, origin, _)| origin),
            first_ply: plies_before(&position) % (2 * NUMBERS),
            line: self.lines.len() - 1,
            first_step,
        })
    }

    /// Gives what it takes to spell a game, the codes of its moves, and its final position. `None` if a move is
    /// illegal.
    pub(crate) fn source<'s>(
        &'s self,
        game: &'s IrregularGame,
        reading: &'s Reading,
    ) -> Option<(GameToSpell<'s>, &'s [u32], ChessPosition)> {
        let line = self.lines.get(game.line).filter(|_| self.checked.are_legal[game.line])?;
        let places = game.first_step..game.first_step + line.plies;
        let source = GameToSpell {
            text: game.text,
            reading,
            tags: &game.places,
            steps: &self.checked.steps[places.clone()],
            first_ply: game.first_ply,
        };
        Some((source, &self.coder.codes[places], line.position))
    }
}
