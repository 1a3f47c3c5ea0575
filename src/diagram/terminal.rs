//! A board in characters.

use shakmaty::{File, Position, Rank, Square};

use super::Diagram;

/// The backgrounds of a dark and a light square, from the 256 terminal colours: first the usual ones, then those that
/// highlight the last move.
const BACKGROUNDS: [[u8; 2]; 2] = [[137, 180], [142, 185]];

impl Diagram {
    /// Lines for a terminal. With `colour` they hold chess symbols on coloured squares; without,
    /// letters, with brackets around the last move.
    pub fn text(&self, colour: bool) -> String {
        let mut text = format!("   {}\n", self.label(!self.near));
        for rank in Rank::ALL.into_iter().rev() {
            let squares = File::ALL.map(|file| self.turned(Square::from_coords(file, rank)));
            text += &format!("{} ", squares[0].rank());
            for square in squares {
                let piece = self.position.board().piece_at(square);
                let changed = self.changed.contains(square);
                text += &if colour {
                    let background = BACKGROUNDS[usize::from(changed)][usize::from(square.is_light())];
                    let symbol =
                        piece.map_or(" ", |piece| ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.role as usize - 1]);
                    format!(
                        "\x1b[48;5;{background};38;5;{}m {symbol} \x1b[0m",
                        piece.map_or(16, |piece| piece.color.fold_wb(231, 16))
                    )
                } else {
                    let letter = piece.map_or('.', |piece| piece.char());
                    if changed { format!("[{letter}]") } else { format!(" {letter} ") }
                };
            }
            text = text.trim_end().to_owned() + "\n";
        }
        let files = self.near.fold_wb("a  b  c  d  e  f  g  h", "h  g  f  e  d  c  b  a");
        text + &format!("   {files}\n   {}\n   {}\n", self.label(self.near), self.caption)
    }
}
