//! Writes and reads members from front to back, which works on pipes.

use std::io::{BufRead, BufReader, Read, Write};

use super::block::Block;
use super::frame::{self, Kind};
use super::index::{Index, Listing};
use super::parity::{self, GROUP_BYTES};
use super::{Settings, Version};
use crate::error::{Error, Result};

pub(crate) struct MemberWriter<W> {
    pub(crate) out: W,
    index: Index,
    /// The block that was pushed last. It is held back until it is known whether it ends the member.
    latest: Option<Block>,
    games: u64,
    /// The frames of the current parity group, which wait for their recovery data. `written_blocks` counts the blocks
    /// before them.
    group: Vec<u8>,
    written_blocks: usize,
}

impl<W: Write> MemberWriter<W> {
    pub(crate) fn new(out: W, settings: Settings) -> Self {
        Self {
            out,
            index: Index { settings, member_bytes: 0, blocks: Vec::new() },
            latest: None,
            games: 0,
            group: Vec::new(),
            written_blocks: 0,
        }
    }

    pub(crate) fn settings(&self) -> Settings {
        self.index.settings
    }

    pub(crate) fn push(&mut self, block: Block) -> Result<()> {
        self.latest.replace(block).map_or(Ok(()), |earlier| self.write(earlier, Kind::Block))
    }

    fn write(&mut self, mut block: Block, kind: Kind) -> Result<()> {
        block.number = self.index.blocks.len() as u64;
        block.earlier_games = self.games;
        self.games += block.games as u64;
        self.index.blocks.push(Listing::of(&block, self.group.len() as u64));
        frame::write(block.settings.version, kind, &block.payload(), &mut self.group);
        let percent = self.index.settings.recovery_percent;
        if percent > 0 && kind == Kind::Block && self.group.len() < GROUP_BYTES {
            return Ok(());
        }
        let front = if percent > 0 { parity::protect(&mut self.group, self.index.settings) } else { Vec::new() };
        for listing in &mut self.index.blocks[self.written_blocks..] {
            listing.offset += self.index.member_bytes + front.len() as u64;
        }
        self.written_blocks = self.index.blocks.len();
        self.index.member_bytes += (front.len() + self.group.len()) as u64;
        self.out.write_all(&front)?;
        self.out.write_all(&self.group)?;
        self.group.clear();
        Ok(())
    }

    /// Ends the member, and gives its size and where its first block starts.
    pub(crate) fn finish(&mut self) -> Result<(u64, u64)> {
        if let Some(last) = self.latest.take() {
            self.write(last, Kind::LastBlock)?;
        }
        let index = self.index.frame();
        self.out.write_all(&index)?;
        self.out.flush()?;
        Ok((self.index.member_bytes + index.len() as u64, self.index.blocks.first().map_or(0, |first| first.offset)))
    }
}

/// Reads the blocks of all members from front to back. Any damage is an error, also a block that is missing or out of
/// order.
pub(crate) struct Blocks<R> {
    input: BufReader<R>,
    pub(crate) offset: u64,
    member_start: u64,
    listed: Vec<Listing>,
    games: u64,
    /// The bytes of recovery data so far.
    pub(crate) recovery_bytes: u64,
    /// The latest version of any frame so far.
    pub(crate) version: Version,
    /// How many zero bytes follow the last member.
    pub(crate) padding_bytes: u64,
}

impl<R: Read> Blocks<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input: BufReader::new(input),
            offset: 0,
            member_start: 0,
            listed: Vec::new(),
            games: 0,
            recovery_bytes: 0,
            version: Version::One,
            padding_bytes: 0,
        }
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block>> {
        loop {
            let offset = self.offset;
            if offset > 0 && offset == self.member_start {
                self.padding_bytes += skip_zeros(&mut self.input)?;
                if self.padding_bytes > 0 && !self.input.fill_buf()?.is_empty() {
                    return Err(Error::Damaged(format!("the frame at byte {offset} has a bad header")));
                }
            }
            let Some(frame) = frame::read(&mut self.input, offset)? else {
                return if offset == self.member_start {
                    Ok(None)
                } else {
                    Err(Error::Damaged(format!("it is cut off at byte {offset}")))
                };
            };
            let size = frame::size(frame.payload.len()) as u64;
            self.offset += size;
            self.version = self.version.max(frame.version);
            match frame.kind {
                Kind::Block | Kind::LastBlock => {
                    let block = Block { first_index: self.games, ..Block::parse(frame.version, frame.payload)? };
                    if block.number != self.listed.len() as u64 {
                        return Err(Error::Damaged(format!("the block at byte {offset} is out of its place")));
                    }
                    self.listed.push(Listing::of(&block, offset - self.member_start));
                    self.games += block.games as u64;
                    return Ok(Some(block));
                }
                Kind::Index => {
                    let index = Index::parse(frame.version, &frame.payload)?;
                    if index.blocks != std::mem::take(&mut self.listed)
                        || index.member_bytes != offset - self.member_start
                    {
                        return Err(Error::Damaged(format!(
                            "the index at byte {offset} does not match the blocks before it"
                        )));
                    }
                    self.member_start = self.offset;
                }
                Kind::FrontParityHeader | Kind::BackParityHeader | Kind::Parity => self.recovery_bytes += size,
                Kind::Optional => {}
                Kind::Pending => return Err(Error::Damaged(format!("an unfinished append ends at byte {offset}"))),
            }
        }
    }
}

/// Passes over zeros, such as `tar` writes after a stream to fill its last record, and counts them.
pub(crate) fn skip_zeros(input: &mut impl BufRead) -> std::io::Result<u64> {
    let mut count = 0;
    loop {
        let zeros = match input.fill_buf() {
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => continue,
            bytes => bytes?.iter().take_while(|&&byte| byte == 0).count(),
        };
        if zeros == 0 {
            return Ok(count);
        }
        input.consume(zeros);
        count += zeros as u64;
    }
}
