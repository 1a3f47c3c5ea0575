//! A game as a line of JSON, or of UCI moves. Lines are written straight out, since a value for each move is slow.

use crate::encoding::Encoding;
use crate::game::{GameNumber, GameRef};
use crate::values::{Row, seconds};
use serde_json::Value;
use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;

/// Writes a game's mainline as UCI moves, separated by `between`. Castling is the king's move in ordinary chess, and
/// the king taking its rook in Chess960.
pub(crate) fn write_uci(game: GameRef, between: &[u8], out: &mut Vec<u8>) {
    let mode = game.start.castling_mode();
    for (index, played) in game.moves().enumerate() {
        between.iter().filter(|_| index > 0).for_each(|&byte| out.push(byte));
        match played.map_or(UciMove::Null, |played| played.to_uci(mode)) {
            UciMove::Normal { from, to, promotion: None } => {
                out.extend_from_slice(
                    &[from.file().char(), from.rank().char(), to.file().char(), to.rank().char()]
                        .map(|letter| letter as u8),
                );
            }
            other => other.append_ascii_to(out),
        }
    }
}

fn write_string(text: &str, out: &mut Vec<u8>) {
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\')) {
        out.push(b'"');
        out.extend_from_slice(text.as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(line(&text.into()).trim_end().as_bytes());
    }
}

/// Writes `name` as it is, and then a list with one reading for each ply, such as its clock, and null where a ply has
/// none. Unless the game has `any` reading of this kind, the whole list is null.
fn write_readings<T>(
    name: &str,
    any: bool,
    readings: impl Iterator<Item = Option<T>>,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    out.extend_from_slice(name.as_bytes());
    if !any {
        return out.extend_from_slice(b"null");
    }
    for (index, reading) in readings.enumerate() {
        out.push(if index == 0 { b'[' } else { b',' });
        match reading {
            Some(reading) => write(reading, out),
            None => out.extend_from_slice(b"null"),
        }
    }
    out.push(b']');
}

fn write_number(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Writes a game as one line of JSON. `with_text` adds the game's text as `pgn`.
pub(crate) fn write_game(row: &Row, encoding: Encoding, with_text: bool, out: &mut Vec<u8>) {
    let game = row.game;
    out.extend_from_slice(b"{\"game\":");
    write_number(row.number.map_or(1, GameNumber::get), out);
    out.extend_from_slice(b",\"tags\":{");
    for (index, (name, value)) in row.tags(encoding).enumerate() {
        out.extend((index > 0).then_some(b','));
        write_string(&name, out);
        out.push(b':');
        write_string(&value, out);
    }
    let quote: &[u8] = if game.moves().len() == 0 { b"" } else { b"\"" };
    out.extend_from_slice(b"},\"moves\":[");
    out.extend_from_slice(quote);
    write_uci(game, b"\",\"", out);
    out.extend_from_slice(quote);
    out.extend_from_slice(b"],\"fen\":");
    match game.position(game.moves().len()) {
        Some(position) => {
            out.push(b'"');
            Fen::from_position(&position, EnPassantMode::Legal).append_ascii_to(out);
            out.push(b'"');
        }
        None => out.extend_from_slice(b"null"),
    }
    out.extend_from_slice(b",\"result\":");
    write_string(row.result().name(), out);
    let readings = row.readings();
    let evaluated = row.has_scores();
    let evaluations = || readings.iter().map(|reading| reading.evaluation);
    let clocked = readings.iter().any(|reading| reading.clock.is_some());
    write_readings(
        ",\"clocks\":",
        clocked,
        readings.iter().map(|reading| reading.clock),
        out,
        |clock, out| match clock.subsec_millis() {
            0 => {
                write_number(clock.as_secs(), out);
                out.extend_from_slice(b".0");
            }
            _ => drop(serde_json::to_writer(out, &seconds(clock))),
        },
    );
    write_readings(",\"centipawns\":", evaluated, evaluations().map(|found| found?.centipawns()), out, write_number);
    write_readings(",\"mates\":", evaluated, evaluations().map(|found| found?.mate()), out, write_number);
    out.extend_from_slice(b",\"problem\":");
    match game.problem() {
        Some(problem) => write_string(&problem.to_string(), out),
        None => out.extend_from_slice(b"null"),
    }
    if let Some(text) = row.text.filter(|_| with_text) {
        out.extend_from_slice(b",\"pgn\":");
        write_string(&row.decode(text, encoding), out);
    }
    out.extend_from_slice(b"}\n");
}

/// A value as a line of JSON, with its line feed. DEL and the C1 controls are escaped: JSON lets them stand as they
/// are, but a terminal may act on them.
pub(crate) fn line(value: &Value) -> String {
    let text = format!("{value}\n");
    if memchr::memchr2(0x7f, 0xc2, text.as_bytes()).is_none() {
        return text;
    }
    let escape = |letter: char| match letter {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}
