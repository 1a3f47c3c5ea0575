//! A block to its text.

use std::sync::Mutex;

use super::columns::{self, Coding, Columns, Page};
use crate::Result;
use crate::codec::Restored;
use crate::container::Block;
use crate::game::Depth;
use crate::parallel::{self, locked};
use crate::pgn::Writer;

pub(super) fn restore(block: &Block, coding: Coding, recover: bool) -> Result<Restored> {
    let restored = match block.games {
        0 => columns::unpack_text(&block.data, block.text_bytes).map(|text| (text, Vec::new())),
        _ if recover => write_games(&Columns::new(block, coding)?.with_escaped_line_feeds(), block.text_bytes),
        _ => write_games(&Columns::new(block, coding)?, block.text_bytes),
    };
    restored.ok_or_else(|| block.undecodable())
}

fn write_games(columns: &Columns, text_bytes: usize) -> Option<Restored> {
    let (decoder, moves) = columns.open(Depth::Text, &|_| true)?;
    let decoder = Mutex::new(decoder);
    // Each thread's text, and for each of its games the number and the place in that text.
    let write_pages = || {
        let (mut page, mut writer, mut text, mut games) = (Page::default(), Writer::default(), Vec::new(), Vec::new());
        while locked(&decoder).next_page(&mut page) {
            moves.mainlines(&mut page, None);
            moves.annotations(&mut page);
            page.whole()?;
            if page.first == 0 {
                text.reserve_exact(text_bytes + 64);
            }
            for (number, game) in (page.first..).zip(page.games()) {
                let start = text.len();
                writer.write(&game.entry.game, &game.entry.layout, &mut text).filter(|()| text.len() <= text_bytes)?;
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
