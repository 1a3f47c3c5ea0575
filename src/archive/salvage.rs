//! Mends what can be mended, keeps every whole block, and says which games are lost.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Seek, Write};

use super::block::Block;
use super::frame::{self, Kind};
use super::index::Index;
use super::member::MemberWriter;
use super::scanner::Scanner;
use super::stripes::{Guard, Mended};
use crate::game::GameNumber;
use crate::{Error, Result};

/// How many blocks may wait for an earlier one that was moved behind them.
const MOST_WAITING: usize = 16;
/// The fewest bytes that a block's frame takes, and the most that an index does for each block.
const SMALLEST_BLOCK: u64 = frame::size(12) as u64;
const LISTING_BYTES: u64 = 16;

/// Games that are gone, numbered as in the archive before the damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The first of them.
    pub first: GameNumber,
    /// How many, if that is known. Later numbers are too low by any that are not. 0 is text
    /// between games.
    pub games: Option<u64>,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first, self.games) {
            (first, None) => write!(out, "an unknown number of games from game {first} on"),
            (first, Some(0)) => write!(out, "text before game {first}"),
            (first, Some(1)) => write!(out, "game {first}"),
            (first, Some(games)) => write!(out, "games {first}-{}", first.index().saturating_add(games)),
        }
    }
}

/// What [`salvage`] achieved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Salvage {
    /// The games in the new archive.
    pub games: u64,
    /// Empty if the new archive holds all that the old one did.
    pub lost: Vec<Loss>,
}

/// What is wrong with an archive, and how far [`salvage`] would help.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The games that cannot be read as the archive stands.
    pub damaged: Vec<Loss>,
    /// What a repair would give.
    pub salvage: Salvage,
}

/// Writes a sound archive of all that can be saved from `input`. If nothing is lost, it is byte for
/// byte the archive as it was first written.
///
/// # Errors
/// [`Error::NotAnArchive`] if no part of one is found, [`Error::Newer`], or [`Error::Io`].
pub fn salvage(mut input: impl Read + Seek, output: impl Write) -> Result<Salvage> {
    input.rewind()?;
    let (mut scanner, mut stretches) = (Scanner::new(&mut input, true), Vec::new());
    while let Some(frame) = scanner.next_frame()? {
        if matches!(frame.kind, Kind::FrontGuard | Kind::BackGuard)
            && let Some(guard) = Guard::parse(&frame.payload)
            && let Some(start) =
                scanner.offset.checked_sub(if frame.kind == Kind::FrontGuard { guard.size } else { guard.extent() })
            && stretches.last().is_none_or(|(last, _)| *last != start)
        {
            stretches.push((start, guard));
        }
    }
    input.rewind()?;
    rebuild(Scanner::new(Mended::new(input, stretches), true), output)
}

/// Names the damaged games, and tries a repair without writing it.
///
/// # Errors
/// As for [`salvage`].
pub fn diagnose(mut input: impl Read + Seek) -> Result<Diagnosis> {
    let salvage = salvage(&mut input, io::sink())?;
    input.rewind()?;
    let damaged = match rebuild(Scanner::new(input, false), io::sink()) {
        Err(Error::NotAnArchive) => {
            vec![Loss { first: GameNumber::FIRST, games: salvage.lost.is_empty().then_some(salvage.games) }]
        }
        unmended => unmended?.lost,
    };
    Ok(Diagnosis { damaged, salvage })
}

/// The member that is being put together again.
#[derive(Default)]
struct Member {
    waiting: BTreeMap<u64, Block>,
    /// The number of the block that is due, and how many games come before it.
    next: u64,
    games: u64,
    /// The number of the last block, once it has been seen.
    last: Option<u64>,
}

fn rebuild(mut scanner: Scanner<impl Read>, mut output: impl Write) -> Result<Salvage> {
    let (mut report, mut earlier, mut members, mut held) = (Salvage::default(), 0u64, 0, None);
    loop {
        let (mut member, mut index, mut writer) = (Member::default(), None, None);
        let mut out = Some(&mut output);
        let lose = |report: &mut Salvage, before: u64, games| {
            report.lost.push(Loss { first: GameNumber::after(earlier.saturating_add(before)), games })
        };
        let mut ended = false;
        while !ended {
            match next_item(&mut scanner, &mut held)? {
                Item::Block(block, is_last)
                    if block.number >= member.next && !member.waiting.contains_key(&block.number) =>
                {
                    let fresh = member.next == 0 && member.waiting.is_empty();
                    // Bytes before a member's first block may have been whole members.
                    if std::mem::take(&mut scanner.suspect_bytes) >= SMALLEST_BLOCK && fresh && block.number == 0 {
                        lose(&mut report, 0, None);
                    }
                    member.last = member.last.or(is_last.then_some(block.number));
                    member.waiting.insert(block.number, block);
                }
                Item::Index(found) => (index, ended) = (Some(found), true),
                other => (held, ended) = (Some(other), true),
            }
            while let Some((&number, _)) = member.waiting.first_key_value()
                && (ended || number == member.next || member.waiting.len() > MOST_WAITING)
                && let Some(block) = member.waiting.remove(&number)
            {
                if number != member.next {
                    lose(&mut report, member.games, block.earlier_games.checked_sub(member.games));
                }
                (member.next, member.games) = (number + 1, block.earlier_games + block.games as u64);
                report.games += block.games as u64;
                writer = writer.or_else(|| Some(MemberWriter::new(out.take()?, block.settings)));
                writer.as_mut().map_or(Ok(()), |writer| writer.push(block))?;
            }
        }
        let suspect = std::mem::take(&mut scanner.suspect_bytes);
        let complete = member.last.is_some_and(|last| last + 1 == member.next);
        match &index {
            Some(index) if index.blocks.len() as u64 > member.next && !complete => {
                lose(&mut report, member.games, index.games().checked_sub(member.games));
                member.games = member.games.max(index.games());
            }
            // The index of a later member, whose blocks are gone along with this one's index.
            Some(index)
                if (index.blocks.len() as u64, index.games()) != (member.next, member.games)
                    || suspect > index.member_bytes =>
            {
                lose(&mut report, member.games, None);
            }
            Some(_) => {}
            None if member.next == 0 && suspect == 0 => {}
            None if complete && suspect < SMALLEST_BLOCK + frame::size(8) as u64 + LISTING_BYTES * member.next => {}
            None if member.next == 0 && members > 0 && !matches!(held, Some(Item::End)) => {}
            None => lose(&mut report, member.games, None),
        }
        writer = writer.or_else(|| Some(MemberWriter::new(out.take()?, index.as_ref()?.settings)));
        members += writer.map(MemberWriter::finish).transpose()?.map_or(0, |_| 1);
        earlier = earlier.saturating_add(member.games);
        if matches!(held, Some(Item::End)) {
            return if members == 0 { Err(Error::NotAnArchive) } else { Ok(report) };
        }
    }
}

enum Item {
    /// With whether it is its member's last.
    Block(Block, bool),
    Index(Index),
    End,
}

fn next_item(scanner: &mut Scanner<impl Read>, held: &mut Option<Item>) -> Result<Item> {
    if let Some(item) = held.take() {
        return Ok(item);
    }
    while let Some(frame) = scanner.next_frame()? {
        let size = frame::size(frame.payload.len()) as u64;
        let item = match frame.kind {
            Kind::Block | Kind::LastBlock => {
                Block::parse(frame.payload).map(|block| Item::Block(block, frame.kind == Kind::LastBlock))
            }
            Kind::Index => Index::parse(&frame.payload).map(Item::Index),
            _ => continue,
        };
        match item {
            Err(Error::Damaged(_)) => scanner.suspect_bytes += size,
            item => return item,
        }
    }
    Ok(Item::End)
}
