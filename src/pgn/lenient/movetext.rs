//! The moves and annotations of a game. After a fault, the rest of its line is kept as text.

use shakmaty::CastlingSide;

use super::blanks::{line_end, skip_blanks};
use super::bounds::{comment_end, starts_afresh, starts_with_tag};
use super::tokens::{Token, lex};
use super::{Lenient, Written};
use crate::game::{AnnotationKind, Cause, GameResult, MAX_ITEMS, TerminationMarker};

/// A stretch that is being passed over.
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
            let (token, length) = lex(rest);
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
        let (rest, game) = (&self.text[start..], &self.builder.game);
        // Move 1 again is a new game. Within a game that has tags, it takes a blank line to say so.
        let parted = if game.tags.is_empty() {
            game.plies.len() + line_breaks > 2
        } else {
            line_breaks > 1 && game.plies.len() > 1
        };
        let may_restart = parted && self.builder.cursor.depth() == 0;
        starts_with_tag(rest) || may_restart && !game.plies.is_empty() && lex(rest).0 == Token::Number { first: true }
    }

    fn ends_game(&self, end: usize) -> bool {
        let next = skip_blanks(self.text, end).0;
        next == self.text.len() || starts_with_tag(&self.text[next..]) || starts_afresh(self.text, next)
    }

    /// `0-0` is a result, not castling, if the tags say so, it has no number and nothing follows.
    /// So is a sign such as `+-` that ends the game and is the `Result` tag's very text.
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

    /// Passes over a comment or an escape line. False if the comment is never closed.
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

    /// Keeps what was passed over, up to the last token.
    fn keep_unread(&mut self, unread: Option<Unread>) {
        let last_end = self.ends.last().map_or(0, |&end| end as usize);
        if let Some(start) = unread.map(|unread| unread.start.max(last_end)).filter(|&start| start < self.at) {
            let text = self.builder.game.store(&self.text[start..self.at]);
            self.builder.game.push_annotation(AnnotationKind::Unread(text));
            self.ends.push(self.at as u32);
        }
    }
}
