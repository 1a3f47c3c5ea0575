//! `plypack show -i`: steps through games with the arrow keys.

use std::io::Write;

use super::console::{harmless, in_colour};
use crate::diagram::Diagram;
use crate::error::{Error, Result};
use crate::files::Database;
use crate::game::{Game, GameNumber};
use crate::query::{Found, Query};
use crate::values::Element;
use ::console::{Key, Term};

const KEYS: &str = "← → step   ↑ start   ↓ end   n p next and previous game   L last game   f flip   q quit";

/// For each ply, from the start on: the comments and NAGs after it, outside variations.
fn remarks(game: &Game) -> Vec<String> {
    let mut remarks = vec![String::new()];
    let mut depth = 0;
    for element in game.walk() {
        let remark = match element {
            Element::StartVariation => {
                depth += 1;
                continue;
            }
            Element::EndVariation => {
                depth -= 1;
                continue;
            }
            _ if depth > 0 => continue,
            Element::Move(_) => {
                remarks.push(String::new());
                continue;
            }
            Element::Comment(text) => String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>().join(" "),
            Element::Nag(nag @ 1..=6) => ["!", "?", "!!", "??", "!?", "?!"][usize::from(nag - 1)].to_owned(),
            Element::Nag(nag) => format!("${nag}"),
            Element::Sign(sign) => sign.to_owned(),
            _ => continue,
        };
        remarks.last_mut().into_iter().for_each(|last| *last += &format!("{} ", harmless(&remark)));
    }
    remarks
}

pub fn run(database: &Database, mut found: Found, mut ply: usize, mut flip: bool) -> Result<()> {
    let mut terminal = Term::stdout();
    let mut notes = remarks(&found.game);
    if !terminal.is_term() {
        return Err(Error::Refused("-i needs a terminal; use --ply to pick a position".to_owned()));
    }
    loop {
        let last = found.game.moves().len();
        let number = found.number;
        let mut wanted = None;
        let board = Diagram::new(&found.game, ply)
            .map_or_else(harmless, |diagram| if flip { diagram.flipped() } else { diagram }.text(in_colour()));
        terminal.clear_screen()?;
        writeln!(terminal, "{board}\n{}\n\ngame {number}, ply {ply} of {last}\n{KEYS}", notes[ply])?;
        match terminal.read_key_raw()? {
            Key::ArrowRight | Key::Char(' ' | 'l') => ply = (ply + 1).min(last),
            Key::ArrowLeft | Key::Backspace | Key::Char('h') => ply = ply.saturating_sub(1),
            Key::ArrowUp | Key::Home => ply = 0,
            Key::ArrowDown | Key::End => ply = last,
            Key::PageDown | Key::Char('n') => wanted = GameNumber::new(number.get() + 1),
            Key::PageUp | Key::Char('p') => wanted = GameNumber::new(number.get() - 1),
            Key::Char('L' | 'G') => wanted = GameNumber::new(database.count(&Query::default())?),
            Key::Char('f') => flip = !flip,
            Key::Char('q' | '\u{4}') | Key::Escape | Key::CtrlC => return Ok(()),
            _ => {}
        }
        match wanted.map(|number| database.game(number)).transpose() {
            Ok(Some(other)) => (notes, ply, found) = (remarks(&other.game), 0, other),
            Err(error) if !matches!(error.cause(), Error::NoSuchGame { .. }) => return Err(error),
            _ => {}
        }
    }
}
