//! A board as SVG. The pieces are paths, so they need no font.

use shakmaty::{File, Position, Rank, Role, Square};

use super::Diagram;

/// The side of a square, in SVG user units. The pieces' paths are drawn for a square of this size.
const SQUARE: u32 = 50;
const LEFT: u32 = 26;
const TOP: u32 = 44;
/// The colours of a dark and a light square: first the usual ones, then those that highlight the last move.
const FILLS: [[&str; 2]; 2] = [["#b58863", "#f0d9b5"], ["#aaa23a", "#cdd26a"]];
const LONGEST_LABEL: usize = 42;
const BASE: &str = "M12 43v-2.5q0-3 3-3h20q3 0 3 3V43z";

/// A piece's outline, and the lines drawn on it.
fn shape(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Pawn => ("M17 37.5q5-5 5.5-12H18.5q0-3 3.5-4a6 6 0 1 1 6 0q3.5 1 3.5 4H27.5q.5 7 5.5 12z", ""),
        Role::Knight => (
            "M16 37.5q0-6 5-9.5 3.5-2.5 4-6-3 3-7 3.5l-3.5 3.5q-5-.5-5-4.5L17 13.5l1-6 4 3.5 2.5-4L26 11q12 2.5 10.5 26.5z",
            "M18.8 16.5l1.2-1M29 16q4.5 6 4 17",
        ),
        Role::Bishop => (
            "M17 37.5l3-6q-4.5-2.5-4.5-7.5 0-6 8-11.5a3 3 0 1 1 3 0q8 5.5 8 11.5 0 5-4.5 7.5l3 6z",
            "M25 19v8M21.5 22.5h7M21 31.5h8",
        ),
        Role::Rook => ("M16 37.5l2-4.5V20l-4-3.5V9h5v4h3.5V9h5v4H31V9h5v7.5L32 20v13l2 4.5z", "M19 20h12M19 33h12"),
        Role::Queen => (
            "M15.5 37.5L14 31 9 17a2.2 2.2 0 1 1 1.8-.7L17 26l.2-13.5a2.2 2.2 0 1 1 1.8-.3L22.5 24.5 24.1 10.5a2.2 2.2 0 1 1 1.8 0L27.5 24.5 31 12.2a2.2 2.2 0 1 1 1.8.3L33 26l6.2-9.7a2.2 2.2 0 1 1 1.8.7L36 31l-1.5 6.5z",
            "M16 32q9-2.5 18 0",
        ),
        Role::King => (
            "M15.5 37.5v-5Q8 27 9.5 21.5q2.5-6 11.5-2.5.5-2.5 2.5-3.5V12H20V9h3.5V5.5h3V9H30v3h-3.5v3.5q2 1 2.5 3.5 9-3.5 11.5 2.5Q42 27 34.5 32.5v5z",
            "M21 19.5q3.5 3.5 4 10 .5-6.5 4-10M17 32.5q8-2.5 16 0",
        ),
    }
}

fn text(x: u32, y: u32, attributes: &str, words: &str) -> String {
    let mut shown: String = words.chars().take(LONGEST_LABEL).collect();
    shown.extend((shown.len() < words.len()).then_some('…'));
    format!(
        "<text x=\"{x}\" y=\"{y}\" {attributes}>{}</text>\n",
        shown.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    )
}

impl Diagram {
    /// An SVG document.
    pub fn svg(&self) -> String {
        let width = 2 * LEFT + 8 * SQUARE;
        let bottom = TOP + 8 * SQUARE;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {0}\" width=\"{width}\" height=\"{0}\" font-family=\"sans-serif\">\n\
             <rect width=\"{width}\" height=\"{0}\" fill=\"#fbfaf7\"/>\n",
            bottom + 82
        );
        for square in Square::ALL {
            let place = self.turned(square);
            let (x, y) = (LEFT + place.file() as u32 * SQUARE, bottom - (place.rank() as u32 + 1) * SQUARE);
            let piece = self.position.board().piece_at(square);
            let checked = piece == Some(self.position.turn().king()) && self.position.is_check();
            let fill = if checked {
                "#e0685a"
            } else {
                FILLS[usize::from(self.changed.contains(square))][usize::from(square.is_light())]
            };
            svg += &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{SQUARE}\" height=\"{SQUARE}\" fill=\"{fill}\"/>\n");
            if let Some(piece) = piece {
                let (outline, lines) = shape(piece.role);
                let (body, detail) = piece.color.fold_wb(("#fff", "#1c1c1c"), ("#2e2e2e", "#d8d8d8"));
                svg += &format!(
                    "<g transform=\"translate({x} {y})\" stroke-width=\"1.5\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\
                     <path d=\"{outline}{BASE}\" fill=\"{body}\" stroke=\"#1c1c1c\"/><path d=\"{lines}\" fill=\"none\" stroke=\"{detail}\"/></g>\n"
                );
            }
        }
        let small = "font-size=\"12\" fill=\"#777\" text-anchor=\"middle\"";
        for (step, (file, rank)) in (0..).zip(File::ALL.into_iter().zip(Rank::ALL)) {
            let (file, rank) = self.turned(Square::from_coords(file, rank)).coords();
            svg += &text(LEFT + step * SQUARE + SQUARE / 2, bottom + 16, small, &file.to_string());
            svg += &text(LEFT / 2, bottom - step * SQUARE - SQUARE / 2 + 4, small, &rank.to_string());
        }
        for (color, y) in [(!self.near, TOP - 16), (self.near, bottom + 42)] {
            svg += &format!(
                "<circle cx=\"{}\" cy=\"{}\" r=\"6\" fill=\"{}\" stroke=\"#1c1c1c\"/>\n",
                LEFT + 7,
                y - 5,
                color.fold_wb("#fff", "#2e2e2e")
            );
            svg += &text(LEFT + 20, y, "font-size=\"15\" font-weight=\"bold\" fill=\"#222\"", &self.label(color));
        }
        svg + &text(LEFT, bottom + 66, "font-size=\"14\" fill=\"#555\"", &self.caption) + "</svg>\n"
    }
}
