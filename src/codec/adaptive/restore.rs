//! Decodes a block back to its exact text.

use std::sync::Mutex;

use super::columns::{self, Coding, Columns, Page};
use crate::codec::Restored;
use crate::container::Block;
use crate::error::Result;
use crate::game::Depth;
use crate::parallel::{self, locked};
use crate::pgn::{Entry, Writer};

pub(super) fn restore(block: &Block, coding: Coding, recover: bool) -> Result<Restored> {
    if block.games == 0 {
        let text = columns::unpack_text(&block.data, block.text_bytes).ok_or_else(|| block.undecodable())?;
        return Ok((text, Vec::new()));
    }
    let columns = Columns::new(block, coding)?;
    let columns = if recover { columns.with_escaped_line_feeds() } else { columns };
    let restored = write_games(&columns, block.text_bytes, false).filter(|(text, _)| block.is_its_text(text));
    restored.or_else(|| write_games(&columns, block.text_bytes, true)).ok_or_else(|| block.undecodable())
}

/// Whether a block's text comes out right when every game is written by `Writer::write_patched`, even games without
/// patches. With its check turned off, version 2.0 wrote blocks that need this, for games that [have two
/// texts](crate::pgn::has_two_texts).
pub(super) fn needs_patched_writing(block: &Block, coding: Coding) -> bool {
    let restored = Columns::new(block, coding).ok().and_then(|columns| write_games(&columns, block.text_bytes, true));
    restored.is_some_and(|(text, _)| block.is_its_text(&text))
}

pub(super) fn write_game(writer: &mut Writer, entry: &Entry, as_patched: bool, text: &mut Vec<u8>) -> Option<()> {
    match as_patched {
        true => writer.write_patched(&entry.game, &entry.layout, text, |_, _| ()),
        false => writer.write(&entry.game, &entry.layout, text),
    }
}

fn write_games(columns: &Columns, text_bytes: usize, as_patched: bool) -> Option<Restored> {
    let (decoder, moves) = columns.open(Depth::Text, &|_| true)?;
    let decoder = Mutex::new(decoder);
    // Each thread's text, and for each of its games the number and the place in that text.
    let write_pages = || {
        let mut page = Page::default();
        let mut writer = Writer::default();
        let mut text = Vec::new();
        let mut games = Vec::new();
        while locked(&decoder).next_page(&mut page) {
            moves.mainlines(&mut page, None);
            moves.annotations(&mut page);
            page.whole()?;
            if page.first == 0 {
                text.reserve_exact(text_bytes + 64);
            }
            for (number, game) in (page.first..).zip(page.games()) {
                let start = text.len();
                write_game(&mut writer, &game.entry, as_patched, &mut text).filter(|()| text.len() <= text_bytes)?;
                games.push((number, start..text.len()));
            }
        }
        Some((text, games))
    };
    let mut shares: Vec<_> = parallel::share(write_pages).into_iter().collect::<Option<_>>()?;
    shares.retain(|(_, games)| !games.is_empty());
    if let [(text, games)] = shares.as_mut_slice() {
        return Some((std::mem::take(text), games.iter().map(|(_, range)| range.end).collect()));
    }
    let mut games: Vec<_> = shares
        .iter()
        .flat_map(|(text, games)| games.iter().map(|(number, range)| (number, &text[range.clone()])))
        .collect();
    games.sort_by_key(|(number, _)| *number);
    let mut text = Vec::with_capacity(text_bytes);
    let ends = games
        .into_iter()
        .map(|(_, game)| {
            text.extend_from_slice(game);
            text.len()
        })
        .collect();
    Some((text, ends))
}
