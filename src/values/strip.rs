//! A game without some of its annotations.

use crate::game::{AnnotationKind, Cause, Game};
use crate::pgn::{Token, lex};

/// A kind of annotation that [`Game::stripped`] leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// Comments, including those that hold clocks and evaluations.
    Comments,
    /// Variations, with all comments and NAGs within them.
    Variations,
    /// NAGs, including suffixes such as `!?` and signs such as `+-`.
    Nags,
}

impl Game {
    /// A copy of the game without these kinds of annotation. They are also removed from movetext that could not be
    /// read. If comments are stripped, unknown words in such text are dropped too, unless they look like moves.
    ///
    /// ```
    /// use plypack::{Game, Strip};
    ///
    /// let game = Game::from_pgn(b"1. e4! {Best by test} (1. d4) e5 *")?;
    /// assert_eq!(game.stripped(&[Strip::Comments, Strip::Variations]).to_pgn(), b"1. e4 $1 e5 *\n\n");
    /// # Ok::<(), plypack::Error>(())
    /// ```
    #[must_use]
    pub fn stripped(&self, kinds: &[Strip]) -> Self {
        let mut game = self.clone();
        let mut depth = 0;
        game.annotations.retain(|annotation| {
            depth += i32::from(matches!(annotation.kind, AnnotationKind::Open));
            let in_variation = depth > 0;
            depth -= i32::from(matches!(annotation.kind, AnnotationKind::Close));
            let kind = match annotation.kind {
                AnnotationKind::Comment(_) | AnnotationKind::LineComment(_) => Some(Strip::Comments),
                AnnotationKind::Nag(_) | AnnotationKind::Sign(_) => Some(Strip::Nags),
                _ => None,
            };
            !kind.into_iter().chain(in_variation.then_some(Strip::Variations)).any(|kind| kinds.contains(&kind))
        });
        for place in 0..game.annotations.len() {
            if let AnnotationKind::Unread(text) = game.annotations[place].kind {
                game.annotations[place].kind =
                    AnnotationKind::Unread(game.store(&stripped_text(self.text(text), kinds)));
            }
        }
        game.problem.take_if(|(cause, _)| {
            matches!(cause, Cause::BadVariation | Cause::TooDeep) && kinds.contains(&Strip::Variations)
        });
        game
    }
}

/// Whether a word that could not be read is probably a move, such as `Sf3`.
fn names_a_square(word: &[u8]) -> bool {
    word.len() <= 10 && word.windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']))
}

/// Removes these kinds of annotation from movetext that could not be read, token by token.
fn stripped_text(mut text: &[u8], kinds: &[Strip]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut depth = 0usize;
    let mut after_comment = 0;
    let strips = |kind| kinds.contains(&kind);
    while let rest @ [first, ..] = text.trim_ascii_start() {
        let blanks = &text[..text.len() - rest.len()];
        let (token, length) = match first {
            b'{' => (None, memchr::memchr(b'}', rest).map_or(rest.len(), |end| end + 1)),
            b';' | b'%' => (None, memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
            _ => {
                let (token, length) = lex(rest);
                (Some(token), length)
            }
        };
        let mut word = &rest[..length];
        depth += usize::from(token == Some(Token::Open));
        let goes = match token {
            _ if strips(Strip::Variations) && (depth > 0 || token == Some(Token::Close)) => true,
            None => strips(Strip::Comments),
            // A closing brace shows that the words since the last comment were still part of it.
            _ if strips(Strip::Comments) && word.contains(&b'}') => {
                kept.truncate(after_comment);
                true
            }
            Some(Token::Nag(_) | Token::Sign(_)) => strips(Strip::Nags),
            Some(Token::Unknown) => {
                while let ([bare @ .., b'!' | b'?'], true) = (word, strips(Strip::Nags)) {
                    word = bare;
                }
                strips(Strip::Comments) && !names_a_square(word)
            }
            _ => false,
        };
        depth = depth.saturating_sub(usize::from(token == Some(Token::Close)));
        if !goes {
            kept.extend([blanks, word].concat());
        } else if !blanks.is_empty() || token.is_none() {
            kept.extend(kept.last().filter(|last| !last.is_ascii_whitespace()).map(|_| b' '));
        }
        after_comment = if token.is_none() { kept.len() } else { after_comment };
        text = &rest[length..];
    }
    kept.trim_ascii().to_vec()
}

impl std::str::FromStr for Strip {
    type Err = crate::error::Error;

    fn from_str(name: &str) -> crate::error::Result<Self> {
        match name {
            "comments" => Ok(Self::Comments),
            "variations" => Ok(Self::Variations),
            "nags" => Ok(Self::Nags),
            _ => Err(crate::error::Error::Invalid(format!(
                "what can be stripped is comments, variations and nags, not {name:?}"
            ))),
        }
    }
}
