//! The tag section of a game.

use super::Lenient;
use super::blanks::{line_end, skip_blanks};
use super::tag_pair::tag;
use crate::game::{Cause, MAX_ITEMS};

/// A repeat of one of this many first tags, after a blank line, starts the next game.
const TELLING_TAGS: usize = 32;
impl Lenient<'_> {
    pub(super) fn read_tags(&mut self) {
        let mut from = self.at;
        while self.builder.game.tags.len() < MAX_ITEMS / 2 {
            let (start, line_breaks) = skip_blanks(self.text, from);
            let (rest, game) = (&self.text[start..], &mut self.builder.game);
            if let Some(tag) = tag(rest) {
                let repeats = || game.tags.iter().take(TELLING_TAGS).any(|earlier| game.text(earlier.name) == tag.name);
                if line_breaks > 1 && repeats() {
                    return;
                }
                game.push_tag(tag.name, tag.value);
                self.at = start + tag.length;
                self.ends.push(self.at as u32);
                from = self.at;
            } else if rest.starts_with(b"[") && !rest.starts_with(b"[%") {
                self.report(Cause::BrokenTag, start);
                self.at = line_end(self.text, start);
                from = self.at;
            } else if rest.starts_with(b";") || rest.starts_with(b"%") {
                // Such a line belongs here only if more tags follow it.
                from = line_end(self.text, start);
            } else {
                return;
            }
        }
    }
}
