//! The clocks and evaluations that a game's comments give for its mainline.

use std::time::Duration;

use memchr::memmem;

use super::transform::comments::find_number;
use crate::columns::v1::field::Kind;
use crate::game::{AnnotationKind, Game};

impl Game {
    /// For each mainline ply, the time that its player had left, from `[%clk …]`.
    pub fn clocks(&self) -> Vec<Option<Duration>> {
        self.readings(|comment| {
            let (clock, _) = Kind::Clock.read(argument(comment, b"%clk")?)?;
            Some(Duration::from_millis(clock.value.unsigned_abs()))
        })
    }

    /// For each mainline ply, its evaluation as written: `0.17` or `#-3` from `[%eval …]`, `+0.25`
    /// from an engine's `{+0.25/14}`, or TCEC's `wv=`.
    pub fn evals(&self) -> Vec<Option<&str>> {
        self.readings(|comment| {
            let text = argument(comment, b"%eval").or_else(|| argument(comment, b"wv=")).or_else(|| {
                // Some programs put the move that the engine expected first, in parentheses.
                let expected =
                    comment.trim_ascii_start().starts_with(b"(").then(|| memchr::memchr(b')', comment)).flatten();
                let text = comment[expected.map_or(0, |end| end + 1)..].trim_ascii_start();
                find_number(text, 0, true).filter(|(kind, _)| *kind == Kind::Score).map(|_| text)
            })?;
            let length = text.iter().take_while(|byte| byte.is_ascii_digit() || b"+-#M.".contains(byte)).count();
            str::from_utf8(&text[..length]).ok().filter(|score| score.contains(|digit: char| digit.is_ascii_digit()))
        })
    }

    /// The first thing that `read` finds in the comments after each ply, outside variations.
    fn readings<'a, T>(&'a self, read: impl Fn(&'a [u8]) -> Option<T>) -> Vec<Option<T>> {
        let mut readings: Vec<Option<T>> = self.plies.iter().map(|_| None).collect();
        let mut depth = 0;
        for annotation in &self.annotations {
            match annotation.kind {
                AnnotationKind::Open => depth += 1,
                AnnotationKind::Close => depth -= 1,
                AnnotationKind::Comment(text) | AnnotationKind::LineComment(text) if depth == 0 => {
                    if let Some(reading @ None) = readings.get_mut((annotation.after as usize).wrapping_sub(1)) {
                        *reading = read(self.text(text));
                    }
                }
                _ => {}
            }
        }
        readings
    }
}

fn argument<'a>(comment: &'a [u8], command: &[u8]) -> Option<&'a [u8]> {
    memmem::find(comment, command).map(|at| comment[at + command.len()..].trim_ascii_start())
}
