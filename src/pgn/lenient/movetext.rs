//! Reads the moves and annotations of a game. After a fault, the rest of the variation or mainline that it is in is
//! kept as text.

use shakmaty::CastlingSide;

use super::bare_lines::BareLine;
use super::blanks::{line_end, skip_blanks};
use super::bounds::{comment_end, starts_afresh, starts_with_tag};
use super::tokens::{Token, lex};
use super::{Lenient, Written};
use crate::game::{AnnotationKind, Cause, GameResult, MAX_ITEMS, TerminationMarker};

/// A stretch of movetext that is being skipped after a fault, to be kept as text.
struct Unread {
    start: usize,
    /// How many parentheses within it are open.
    nesting: usize,
    /// Whether it ends with the variation that it is in, rather than with the game.
    in_variation: bool,
}

impl Lenient<'_> {
    pub(super) fn read_movetext(&mut self) {
        let mut unread = None;
        let first = skip_blanks(self.text, self.at).0;
        if let Err(cause) = self.builder.begin_moves() {
            self.report(cause, 0);
            unread = Some(Unread { start: first, nesting: 0, in_variation: false });
        }
        // Where the move number stands that no move has followed yet.
        let mut number = None;
        let mut marker = None;
        loop {
            let (start, line_breaks) = skip_blanks(self.text, self.at);
            let rest = &self.text[start..];
            if rest.is_empty()
                || rest.starts_with(b"[Event \"")
                || line_breaks > 0 && self.next_game_starts(start, line_breaks)
            {
                break;
            }
            if unread.is_none() && self.builder.game.size() + 1 >= MAX_ITEMS {
                self.report(Cause::TooLong, start);
                unread = Some(Unread { start, nesting: 0, in_variation: false });
            }
            if matches!(rest[0], b'{' | b';') || rest[0] == b'%' && line_breaks > 0 {
                if self.read_comment(start, unread.is_none()) {
                    continue;
                }
                unread.get_or_insert(Unread { start, nesting: 0, in_variation: false });
                break;
            }
            let (mut token, length) = lex(rest);
            // On a line of its own and without a move number, three dashes are a ruled line.
            if rest.starts_with(b"---") && line_breaks > 0 && number.is_none() && self.is_ruled_line(start + length) {
                token = Token::Unknown;
            }
            let depth = self.builder.cursor.depth() + unread.as_ref().map_or(0, |unread| unread.nesting);
            if let Some(found) = self
                .marker(token, start, length, number.is_some())
                .filter(|_| depth == 0 || self.ends_game(start + length))
            {
                marker = Some((found, start + length));
                break;
            }
            match (&mut unread, token) {
                (Some(Unread { nesting, .. }), Token::Open) => *nesting += 1,
                (Some(Unread { nesting: nesting @ 1.., .. }), Token::Close) => *nesting -= 1,
                (Some(Unread { in_variation: true, .. }), Token::Close) => self.keep_unread(unread.take()),
                _ => {}
            }
            let end = start + length;
            let plies = self.builder.game.plies.len();
            if unread.is_none()
                && let Err(cause) = self.apply(token, end)
            {
                let in_variation = self.builder.cursor.depth() > 0;
                self.report(if in_variation && cause != Cause::TooDeep { Cause::BadVariation } else { cause }, start);
                unread = Some(Unread {
                    start: number.unwrap_or(start),
                    nesting: usize::from(token == Token::Open),
                    in_variation,
                });
            }
            self.move_starts.extend((self.builder.game.plies.len() > plies).then_some(start as u32));
            self.at = end;
            // A variation that had no move to replace spoils only itself.
            if token == Token::Close
                && unread.as_ref().is_some_and(|unread| unread.nesting == 0 && self.text[unread.start] == b'(')
            {
                self.keep_unread(unread.take());
            }
            number = matches!(token, Token::Number { .. })
                .then_some(start)
                .filter(|_| self.ends.last().is_none_or(|&last| last as usize <= start));
        }
        if self.builder.cursor.depth() > 0 || unread.as_ref().is_some_and(|unread| unread.nesting > 0) {
            self.report(Cause::UnclosedVariation, self.at);
        }
        self.keep_unread(unread);
        if let Some((marker, end)) = marker {
            self.builder.game.marker = TerminationMarker::Given(marker);
            self.ends.push(end as u32);
            self.at = end;
        }
    }

    /// Whether the line at `start` belongs to the next game, although this one has had no result.
    fn next_game_starts(&self, start: usize, line_breaks: usize) -> bool {
        let rest = &self.text[start..];
        let game = &self.builder.game;
        // Move 1 again is a new game. Within a game that has tags, it takes a blank line to say so.
        let parted = if game.tags.is_empty() {
            game.plies.len() + line_breaks > 2
        } else {
            line_breaks > 1 && game.plies.len() > 1
        };
        let may_restart = parted && self.builder.cursor.depth() == 0;
        starts_with_tag(rest)
            || may_restart && !game.plies.is_empty() && lex(rest).0 == Token::Number { first: true }
            || (game.tags.is_empty() || line_breaks > 1) && self.bare_game_starts(start, line_breaks)
    }

    /// Whether the line at `start` is another game that has only its moves.
    fn bare_game_starts(&self, start: usize, line_breaks: usize) -> bool {
        let line = BareLine::new(&self.text[start..]);
        let game = &self.builder.game;
        if line.len() == 0 || self.at == self.start || self.builder.cursor.depth() > 0 {
            return false;
        }
        let goes_on = || game.problem.is_none() && line.goes_on_from(&self.builder.cursor.now);
        let is_one_line = game.tags.is_empty() && line_end(self.text, self.start) >= self.at;
        let first_line = BareLine::new(if is_one_line { &self.text[self.start..] } else { &[] });
        if first_line.is_uci() && line.is_uci() {
            // This is what `--format uci` writes, also for games from other starts.
            line.starts_a_game() || !goes_on()
        } else if first_line.len() > 0 {
            line.starts_a_game() && (!goes_on() || line_breaks > 1 && line.len() > 1) || starts_afresh(self.text, start)
        } else {
            let is_parted = line_breaks > 1 && !game.plies.is_empty() && game.problem.is_none();
            is_parted && line.len() > 1 && line.starts_a_game() && !goes_on()
                || game.tags.is_empty() && line.surely_starts_a_game() && starts_afresh(self.text, start)
        }
    }

    /// Whether a word that ends at `end` has its line to itself, and no move follows.
    fn is_ruled_line(&self, end: usize) -> bool {
        let (next, line_breaks) = skip_blanks(self.text, end);
        let goes_on =
            matches!(lex(&self.text[next..]).0, Token::Number { first: false } | Token::Move(_) | Token::Result(_));
        next == self.text.len() || line_breaks > 0 && !goes_on
    }

    fn ends_game(&self, end: usize) -> bool {
        let next = skip_blanks(self.text, end).0;
        next == self.text.len() || starts_with_tag(&self.text[next..]) || starts_afresh(self.text, next)
    }

    /// The result that the token at `start` gives, if it is a termination marker. `numbered` says that a move number
    /// precedes it.
    ///
    /// `0-0` is a result, not castling, if the `Result` tag says so, it has no move number, and the game ends there or
    /// has no moves. A sign such as `+-` is a result if it ends the game and is the exact text of the `Result` tag.
    fn marker(&self, token: Token, start: usize, length: usize, numbered: bool) -> Option<GameResult> {
        let tagged = || self.builder.game.values("Result").next();
        match token {
            Token::Result(result) => Some(result),
            Token::Sign(_) if tagged() == Some(&self.text[start..start + length]) && self.ends_game(start + length) => {
                GameResult::of_tag(tagged()?)
            }
            Token::Move(Written::Castle(CastlingSide::KingSide))
                if !numbered && &self.text[start..start + length] == b"0-0" =>
            {
                let ends = self.ends_game(start + length) || self.builder.game.plies.is_empty();
                tagged().and_then(GameResult::of_tag).filter(|&result| ends && result == GameResult::BothLose)
            }
            _ => None,
        }
    }

    /// Reads a comment or an escape line, and adds a comment to the game if `keep` is set. Returns false if the comment
    /// is never closed.
    fn read_comment(&mut self, start: usize, keep: bool) -> bool {
        let end = if self.text[start] == b'{' { comment_end(self.text, start) } else { Ok(line_end(self.text, start)) };
        let Ok(end) = end else {
            self.report(Cause::UnclosedComment, start);
            self.at = self.text[..end.unwrap_or_else(|end| end)].trim_ascii_end().len();
            return false;
        };
        self.at = end;
        let game = &mut self.builder.game;
        let annotation = match self.text[start] {
            b'{' if keep => AnnotationKind::Comment(game.store(&self.text[start + 1..end - 1])),
            b';' if keep => AnnotationKind::LineComment(game.store(&self.text[start + 1..end])),
            _ => return true,
        };
        game.push_annotation(annotation);
        self.ends.push(end as u32);
        true
    }

    fn apply(&mut self, token: Token, end: usize) -> Result<(), Cause> {
        let builder = &mut self.builder;
        match token {
            Token::Move(written) => builder.play(written.resolve(&builder.cursor.now)?).ok_or(Cause::IllegalMove)?,
            Token::Nag(nag) => builder.game.push_annotation(AnnotationKind::Nag(nag)),
            Token::Sign(sign) => builder.game.push_annotation(AnnotationKind::Sign(sign)),
            Token::Open => builder.open().ok_or(if builder.cursor.before.is_some() {
                Cause::TooDeep
            } else {
                Cause::BadVariation
            })?,
            Token::Close if builder.close().is_some() => {}
            Token::Close => {
                self.report(Cause::StrayParenthesis, end);
                return Ok(());
            }
            Token::Number { .. } | Token::Result(_) | Token::Harmless => return Ok(()),
            Token::Unknown => return Err(Cause::UnknownWord),
        }
        self.ends.push(end as u32);
        Ok(())
    }

    /// Stores the skipped stretch, up to the end of the last token, as an `Unread` annotation.
    fn keep_unread(&mut self, unread: Option<Unread>) {
        let last_end = self.ends.last().map_or(0, |&end| end as usize);
        if let Some(start) = unread.map(|unread| unread.start.max(last_end)).filter(|&start| start < self.at) {
            let text = self.builder.game.store(&self.text[start..self.at]);
            self.builder.game.push_annotation(AnnotationKind::Unread(text));
            self.ends.push(self.at as u32);
        }
    }
}
