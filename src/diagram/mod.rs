//! A position as a picture, for a terminal or as SVG.

mod svg;
mod terminal;

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, ByColor, Color, EnPassantMode, Move, Position, Role, Square};

use crate::error::{Error, Result};
use crate::game::Game;

/// A game's position at some ply, with its players and its last move.
#[derive(Clone, Debug)]
pub struct Diagram {
    position: VariantPosition,
    /// The squares that the last move changed.
    changed: Bitboard,
    /// Each player's name with title and rating, free of control characters.
    players: ByColor<String>,
    caption: String,
    /// The side at the bottom.
    near: Color,
}

impl Diagram {
    /// The position after `ply` moves of the mainline.
    ///
    /// # Errors
    /// [`Error::Refused`] if the game has fewer plies, or its start could not be read.
    pub fn new(game: &Game, ply: usize) -> Result<Self> {
        let plies = game.moves().len();
        let position = game.position(ply).ok_or_else(|| match game.problem() {
            Some(problem) => Error::Refused(format!("the game cannot be read as far as ply {ply}: {problem}")),
            None => Error::Refused(format!("there is no ply {ply}: the game has {plies}")),
        })?;
        let mut changed = Bitboard::EMPTY;
        let mut caption = "Start".to_owned();
        if let Some(before) = ply.checked_sub(1).and_then(|ply| game.position(ply)) {
            let played = game.plies[ply - 1].played;
            let mover = before.turn();
            changed = played.into_iter().flat_map(|played| squares(played, mover)).flatten().collect();
            let san = played.map_or("--".to_owned(), |played| SanPlus::from_move(before.clone(), played).to_string());
            caption = format!("{}{} {san}", before.fullmoves(), mover.fold_wb(".", "..."));
        }
        let ended =
            ply == plies && game.result() != "*" && game.problem.is_none_or(|(cause, _)| cause.spares_mainline());
        if ended {
            caption += &format!(", {}", game.result());
        } else if !position.legal_moves().is_empty() {
            caption += &format!(", {} to move", position.turn().fold_wb("White", "Black"));
        }
        Ok(Self {
            players: ByColor::new_with(|color| player(game, color)),
            position,
            changed,
            caption,
            near: Color::White,
        })
    }

    /// Turns the board, so that the other side is at the bottom.
    #[must_use]
    pub fn flipped(self) -> Self {
        Self { near: !self.near, ..self }
    }

    /// Rotates a square by 180 degrees if Black is at the bottom. This maps a square to its place in the picture, and
    /// back.
    fn turned(&self, place: Square) -> Square {
        self.near.fold_wb(place, place.rotate_180())
    }

    /// The position as a FEN.
    pub fn fen(&self) -> String {
        Fen::from_position(&self.position, EnPassantMode::Legal).to_string()
    }

    /// A player's line, with any pieces in hand.
    fn label(&self, color: Color) -> String {
        let pocket = self.position.pockets().map(|pockets| *pockets.get(color)).unwrap_or_default();
        let held: String = Role::ALL
            .into_iter()
            .rev()
            .flat_map(|role| std::iter::repeat_n(role.upper_char(), usize::from(*pocket.get(role))))
            .collect();
        if held.is_empty() { self.players.get(color).clone() } else { format!("{}  [{held}]", self.players.get(color)) }
    }
}

fn squares(played: Move, mover: Color) -> [Option<Square>; 2] {
    [played.from(), Some(played.castling_side().map_or(played.to(), |side| side.king_to(mover)))]
}

fn player(game: &Game, color: Color) -> String {
    let side = color.fold_wb("White", "Black");
    let tag = |suffix: &str| {
        let value = String::from_utf8_lossy(&game.tag(&format!("{side}{suffix}"))?)
            .replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
        Some(value).filter(|value| !matches!(value.as_str(), "" | "?" | "-"))
    };
    let parts = [tag("Title"), tag("").or(Some(side.to_owned())), tag("Elo").map(|rating| format!("({rating})"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
