//! A game without some of its annotations.

use crate::game::{AnnotationKind, Game};

/// A kind of annotation that [`Game::stripped`] leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strip {
    /// Clocks and evaluations are comments too.
    Comments,
    /// With all that they hold.
    Variations,
    /// Also suffixes such as `!?` and signs such as `+-`.
    Nags,
}

impl Game {
    /// A copy without these annotations. What could not be read stays, unless its variation goes.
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
        let (mut game, mut depth) = (self.clone(), 0);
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
        game
    }
}
