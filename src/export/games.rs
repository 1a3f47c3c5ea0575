//! Games as PGN, JSON Lines or lines of UCI.

use std::io::Write;

use super::Format;
use crate::encoding::Encoding;
use crate::error::Result;
use crate::files::Database;
use crate::game::Game;
use crate::json;
use crate::query::{Adding, Query};
use crate::values::{Row, Strip};

/// The output for some games in a row.
#[derive(Default)]
struct Rendered {
    text: Vec<u8>,
    /// The line breaks to write before the next game, so that a blank line separates the two.
    parting: &'static [u8],
}

fn render(
    format: Format,
    strip: &[Strip],
    encoding: Encoding,
    Rendered { text, parting }: &mut Rendered,
    row: &Row,
) -> usize {
    let before = text.len();
    let stripped = (!strip.is_empty()).then(|| Game::from(row.game).stripped(strip));
    text.extend_from_slice(parting);
    match (format, stripped) {
        (Format::Pgn, Some(stripped)) => text.extend(stripped.export()),
        (Format::Pgn, None) => text.extend_from_slice(row.text.unwrap_or_default()),
        (Format::Uci, _) => {
            json::write_uci(row.game, b" ", text);
            text.push(b'\n');
        }
        (_, Some(stripped)) => {
            let own = Row::new(stripped.lend(), row.number, None);
            json::write_game(&own, encoding, false, text);
            row.doubts.swap(&own.doubts);
            row.misfit.swap(&own.misfit);
        }
        (_, None) => json::write_game(row, encoding, false, text),
    }
    *parting = if format == Format::Pgn { crate::pgn::blank_line_after(text) } else { b"" };
    text.len() - before
}

pub(super) fn write(
    database: &Database,
    query: &Query,
    format: Format,
    strip: &[Strip],
    out: &mut dyn Write,
) -> Result<()> {
    let mut parting = &b""[..];
    let encoding = query.encoding;
    let query = query.clone();
    let query = match format {
        Format::Pgn if strip.is_empty() => query.text_only(),
        Format::Jsonl if strip.is_empty() => query.without_comments(),
        Format::Uci => query.mainline_only().only_tags([""; 0]),
        _ => query,
    };
    database.run(
        &query,
        &Adding(&|rendered, row| render(format, strip, encoding, rendered, row)),
        |rendered: Rendered| {
            out.write_all(std::mem::replace(&mut parting, rendered.parting))?;
            Ok(out.write_all(&rendered.text)?)
        },
    )?;
    Ok(out.flush()?)
}
