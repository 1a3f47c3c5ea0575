//! The tag section of a game.

use super::Lenient;
use super::blanks::{line_end, skip_blanks};
use super::bounds::{comment_end, starts_movetext, starts_with_moves};
use super::tag_pair::{TagText, tag};
use super::tokens::{Token, lex};
use crate::game::{Cause, MAX_ITEMS};

/// A tag after a blank line starts the next game if it repeats an earlier tag's name. Only this many of the game's
/// first tags are compared.
const TELLING_TAGS: usize = 32;
impl Lenient<'_> {
    pub(super) fn read_tags(&mut self) {
        let mut from = self.at;
        while self.builder.game.tags.len() < MAX_ITEMS / 2 {
            let (start, line_breaks) = skip_blanks(self.text, from);
            let rest = &self.text[start..];
            let game = &mut self.builder.game;
            let repeats =
                |name: &[u8]| game.tags.iter().take(TELLING_TAGS).any(|earlier| game.text(earlier.name) == name);
            let line_after = |end: usize| skip_blanks(self.text, line_end(self.text, end));
            // Words are among the tags if they share a tag's line, or more of this game's tags follow them.
            let is_stray = || {
                let next = &self.text[line_after(start).0..];
                tag(next).map_or_else(
                    || line_breaks == 0 && starts_with_moves(next),
                    |next| line_breaks < 2 && !repeats(next.name),
                )
            };
            // Any other text but moves is among the tags too, if a quoted tag with a new name is on the very next line.
            let is_between_tags = |end: usize| {
                let (next, gap) = line_after(end);
                let is_own = |next: TagText| next.quoted && !repeats(next.name);
                line_breaks < 2 && gap < 2 && tag(&self.text[next..]).is_some_and(is_own) && !starts_movetext(rest)
            };
            if let Some(tag) = tag(rest) {
                if line_breaks > 1 && repeats(tag.name) {
                    return;
                }
                game.push_tag(tag.name, tag.value);
                self.at = start + tag.length;
                self.ends.push(self.at as u32);
                from = self.at;
            } else if rest.starts_with(b"{")
                && let Ok(end) = comment_end(self.text, start)
                && is_between_tags(end)
            {
                from = end;
            } else if rest.starts_with(b"[") && !rest.starts_with(b"[%")
                || !game.tags.is_empty()
                    && rest.first().is_some_and(|first| !b"{;%[".contains(first))
                    && if lex(rest).0 == Token::Unknown { is_stray() } else { is_between_tags(start) }
            {
                self.report(Cause::BrokenTag, start);
                self.at = line_end(self.text, start);
                from = self.at;
            } else if rest.starts_with(b";") || rest.starts_with(b"%") {
                // A `;` or `%` line belongs to the tag section only if more tags follow it, so `self.at` does not move
                // yet.
                from = line_end(self.text, start);
            } else {
                return;
            }
        }
    }
}
