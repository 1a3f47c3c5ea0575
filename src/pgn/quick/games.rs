//! Reads the games of a chunk of PGN. Each is scanned, then the moves of all are checked together, and what the scanner
//! rejects goes to the general reader.

use std::ops::Range;

use shakmaty::variant::VariantPosition;
use shakmaty::{Chess, Position};

use super::scanner::{Movetext, Scanner};
use super::style::{Form, Origin, Style};
use crate::game::{Game, GameRef, Start, Tag, TerminationMarker};
use crate::lanes::check_san::{CheckedMoves, MoveCoder, check_san};
use crate::lanes::mainline::Mainline;
use crate::lanes::step::Step;
use crate::pgn::{self, Chunk, Findings, Holds, Reading};
use crate::rules::ChessPosition;

pub(crate) struct ParsedGame {
    /// In the chunk's text: all of the game, and where what follows its tags starts.
    pub(crate) text: Range<usize>,
    pub(crate) after_tags: usize,
    pub(crate) tags: Range<usize>,
    pub(crate) style: Style,
    pub(crate) start: Start,
    /// Its movetext, and the index of its mainline in `Parsed::lines`. `None` if its moves are stored as text.
    pub(crate) moves: Option<(Movetext, usize)>,
    /// The game as the general reader has read it. A simple game with legal moves needs none.
    pub(crate) general: Option<Box<Reading>>,
}

/// The games of one chunk as the quick reader has read them. Its buffers are reused for the next chunk.
pub(crate) struct Parsed<C> {
    pub(crate) games: Vec<ParsedGame>,
    pub(crate) scanner: Scanner,
    pub(crate) lines: Vec<Mainline>,
    pub(crate) checked: CheckedMoves,
    /// Sees each move as it is checked, and may encode it.
    pub(crate) coder: C,
    /// A scratch game for `read_start`, which holds only the tags that set a start position.
    starter: Game,
}

/// The start position that a block gives a game with this `origin` and `FEN` tag. `None` if the FEN is not a plain and
/// legal one.
pub(crate) fn start_position(origin: Origin, fen: &[u8]) -> Option<Chess> {
    let mode = shakmaty::CastlingMode::from_chess960(origin.is_chess960);
    let setup = if origin.has_fen {
        // shakmaty also reads the fields of variants and other spellings, which a block's start never has.
        let is_plain = fen.iter().all(|byte| byte.is_ascii_alphanumeric() || b" -/".contains(byte));
        (is_plain && memchr::memchr_iter(b'/', fen).count() == 7).then_some(())?;
        shakmaty::fen::Fen::from_ascii(fen).ok()?.into_setup()
    } else {
        shakmaty::Setup::default()
    };
    <Chess as shakmaty::FromSetup>::from_setup(setup, mode).ok()
}

/// The start position that a game's tags give, or `None` if a block cannot represent it. `starter` is a scratch game.
pub(crate) fn read_start(text: &[u8], tags: &[Tag], starter: &mut Game) -> Option<(Start, Origin, ChessPosition)> {
    let sets_start = |tag: &&Tag| {
        matches!(tag.name.len(), 3 | 5 | 7)
            && ["FEN", "SetUp", "Variant"].iter().any(|name| tag.name.of(text).eq_ignore_ascii_case(name.as_bytes()))
    };
    starter.clear();
    for tag in tags.iter().filter(sets_start) {
        starter.push_tag(tag.name.of(text), tag.value.of(text));
    }
    if starter.tags().all(|(name, value)| name == b"Variant" && *value == *b"Standard") {
        return Some((Start::Usual, Origin::default(), ChessPosition::usual()));
    }
    starter.read_start();
    let Ok(VariantPosition::Chess(start)) = starter.start() else { return None };
    let fen = starter.tags().find(|(name, _)| *name == b"FEN").map(|(_, fen)| fen);
    let origin = Origin { has_fen: fen.is_some(), is_chess960: start.castles().mode().is_chess960() };
    let own = start_position(origin, fen.as_deref().unwrap_or_default())
        .filter(|own| *own == start && own.fullmoves() == start.fullmoves())?;
    Some((starter.start.clone(), origin, ChessPosition::new(&own)))
}

/// How many plies a position's move number implies.
pub(crate) fn plies_before(position: &ChessPosition) -> usize {
    (position.fullmoves as usize - 1).saturating_mul(2) + usize::from(position.view.mover.is_black())
}

impl<C: MoveCoder + Default> Parsed<C> {
    pub(crate) fn new() -> Self {
        Self {
            games: Vec::new(),
            scanner: Scanner::new(),
            lines: Vec::new(),
            checked: CheckedMoves::default(),
            coder: C::default(),
            starter: Game::default(),
        }
    }

    /// Reads the game at `at` as far as it is regular. With `is_whole` it goes on to the end of `text`.
    fn scan(&mut self, text: &[u8], at: usize, is_whole: bool) -> ParsedGame {
        let Scanner { tags, words, suffixes, flat, breaks, .. } = &self.scanner;
        let before = [tags.len(), words.len(), suffixes.len(), flat.len(), breaks.len()];
        let spaced_numbers = self.games.last().map_or([true; 2], |last| last.style.spaced_numbers);
        let mut style = Style { spaced_numbers, ..Style::default() };
        let after_tags = self.scanner.read_tags(text, at, &mut style);
        let tags = before[0]..self.scanner.tags.len();
        let mut game = ParsedGame {
            text: at..text.len(),
            after_tags: after_tags.unwrap_or(at),
            tags: tags.clone(),
            style,
            start: Start::Usual,
            moves: None,
            general: None,
        };
        if after_tags.is_some()
            && let Some((start, origin, position)) =
                read_start(text, &self.scanner.tags[tags.clone()], &mut self.starter)
        {
            let first_ply = plies_before(&position);
            // Without tags, only the general reader can tell where a game ends.
            let moves = (is_whole || !tags.is_empty())
                .then(|| self.scanner.read_moves(text, game.after_tags, first_ply, &mut style, is_whole));
            // Before a game without tags, a comment may be no part of it.
            let starts_with_move = |moves: &Movetext| self.scanner.suffixes[moves.places.start].text.len() == 0;
            if let Some(moves) = moves.flatten().filter(|moves| !tags.is_empty() || starts_with_move(moves)) {
                self.lines.push(Mainline::new(self.games.len(), 0, moves.places.len() - 1, position));
                return ParsedGame {
                    text: at..moves.tail.end,
                    style: Style { origin, ..style },
                    start,
                    moves: Some((moves, self.lines.len() - 1)),
                    ..game
                };
            }
        }
        let Scanner { words, suffixes, flat, breaks, .. } = &mut self.scanner;
        words.truncate(before[1]);
        suffixes.truncate(before[2]);
        flat.truncate(before[3]);
        breaks.truncate(before[4]);
        game.style.form = if after_tags.is_some() { Form::RawMoves } else { Form::Raw };
        game
    }

    /// Checks a game that is not simple, or has an illegal move, against the general reader. If the two readers
    /// disagree, its moves are to be stored as text, and its tags too if they differ.
    fn settle(&mut self, text: &[u8], index: usize) {
        let game = &mut self.games[index];
        let is_legal = game.moves.as_ref().is_some_and(|&(_, line)| self.checked.are_legal[line]);
        if is_legal && game.style.form == Form::Simple {
            return;
        }
        let read = || Box::new(pgn::read(&text[game.text.clone()]).unwrap_or_default());
        let general = &game.general.get_or_insert_with(read).game;
        let has_tags = general.tags.len() == game.tags.len() && game.style.form != Form::Raw;
        let agrees = |(moves, _): &(Movetext, usize)| {
            let steps = self.checked.steps[moves.places.clone()][1..].iter().map(|step| Some(step.to_move()));
            general.problem.is_none()
                && general.moves().eq(steps)
                && Some(general.marker) == moves.result.map(TerminationMarker::Given)
        };
        if !(is_legal && has_tags && game.moves.as_ref().is_some_and(agrees)) {
            let Style { has_returns, blank_lines, .. } = game.style;
            game.moves = None;
            game.style = Style { form: Form::RawMoves, has_returns, blank_lines, ..Style::default() };
            if !has_tags {
                game.make_raw();
            }
        }
    }

    /// Reads a chunk, and gives what was found in it. If there are games, they take up all of its text.
    pub(crate) fn read(&mut self, chunk: &Chunk) -> Findings {
        let text = chunk.text.as_slice();
        let mut findings = Findings::new(chunk);
        let mut at = 0;
        self.games.clear();
        self.lines.clear();
        self.scanner.clear();
        let mut ends = if let Holds::Games(ends) = &chunk.holds { ends.as_slice() } else { &[] };
        while at < text.len() && findings.may_have_games(chunk) {
            let known_end = ends.split_off_first().copied();
            let mut game = self.scan(&text[..known_end.unwrap_or(text.len())], at, known_end.is_some());
            if known_end.is_none() && (game.moves.is_none() || game.style.form != Form::Simple) {
                let Some(general) = pgn::read(&text[at..]) else { break };
                let length = general.length();
                if game.moves.is_none() || game.text.len() != length {
                    self.forget(&game);
                    game = self.scan(&text[..at + length], at, true);
                }
                game.general = Some(Box::new(general));
            }
            at = game.text.end;
            self.games.push(game);
        }
        check_san(&self.scanner.words, &mut self.lines, &mut self.checked, &mut self.coder);
        for index in 0..self.games.len() {
            self.settle(text, index);
            let game = &self.games[index];
            let problem = game.general.as_ref().map_or(0, |general| game.text.start + general.problem_offset);
            findings.add(chunk, self.lend(text, game), problem);
        }
        findings.finish(chunk)
    }

    /// Takes back the game that was scanned last.
    fn forget(&mut self, game: &ParsedGame) {
        self.scanner.tags.truncate(game.tags.start);
        if let Some((moves, line)) = &game.moves {
            self.scanner.words.truncate(moves.places.start);
            self.scanner.suffixes.truncate(moves.places.start);
            self.lines.truncate(*line);
        }
    }

    /// Lends out a game. Unless the general reader has read it, it lacks its plies and its annotations.
    pub(crate) fn lend<'a>(&'a self, text: &'a [u8], game: &'a ParsedGame) -> GameRef<'a> {
        let simple = || GameRef {
            bytes: text,
            tags: &self.scanner.tags[game.tags.clone()],
            plies: &[],
            annotations: &[],
            marker: game
                .moves
                .as_ref()
                .and_then(|(moves, _)| moves.result)
                .map_or(TerminationMarker::Missing, TerminationMarker::Given),
            problem: None,
            start: &game.start,
            end: game.moves.as_ref().map(|&(_, line)| &self.lines[line].position),
        };
        game.general.as_ref().map_or_else(simple, |general| general.game.lend())
    }

    pub(crate) fn steps(&self, moves: &Movetext) -> &[Step] {
        &self.checked.steps[moves.places.start + 1..moves.places.end]
    }
}

impl ParsedGame {
    /// Marks the game to be stored as one string, tags included.
    pub(crate) fn make_raw(&mut self) {
        self.moves = None;
        self.tags = 0..0;
        self.after_tags = self.text.start;
        self.style = Style::raw();
    }
}
