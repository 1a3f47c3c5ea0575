//! An archive as it reads once parity has mended its blocks.

use std::io::{self, Read, Seek, SeekFrom};

use super::scanner::Scanner;
use crate::container::frame::Kind;
use crate::container::parity::ParityHeader;
use crate::error::Result;

/// Reads a damaged archive, and mends its blocks from parity on the way. It holds one parity group in memory at a time,
/// and every byte keeps its offset.
pub(super) struct Mended<R> {
    input: R,
    offset: u64,
    /// For each parity group in order, the offset at which its blocks start, and its header.
    groups: Vec<(u64, ParityHeader)>,
    loaded: Option<(usize, Vec<u8>)>,
}

impl<R: Read + Seek> Mended<R> {
    pub(super) fn new(mut input: R) -> Result<Self> {
        input.rewind()?;
        let mut scanner = Scanner::new(&mut input, true);
        let mut groups = Vec::<(u64, ParityHeader)>::new();
        while let Some(frame) = scanner.next_frame()? {
            if matches!(frame.kind, Kind::FrontParityHeader | Kind::BackParityHeader)
                && let Some(header) = ParityHeader::parse(&frame.payload)
                && let Some(start) = scanner.offset.checked_sub(if frame.kind == Kind::FrontParityHeader {
                    0
                } else {
                    header.extent() - header.size
                })
                && groups.last().is_none_or(|(last, earlier)| start >= last + earlier.covered_bytes() as u64)
            {
                groups.push((start, header));
            }
        }
        Ok(Self { input, offset: 0, groups, loaded: None })
    }

    fn blocks_of(&mut self, group: usize) -> io::Result<&[u8]> {
        if self.loaded.as_ref().is_none_or(|(loaded, _)| *loaded != group) {
            let (start, header) = &self.groups[group];
            let mut bytes = Vec::new();
            self.input.seek(SeekFrom::Start(*start))?;
            self.input.by_ref().take(header.covered_bytes() as u64).read_to_end(&mut bytes)?;
            header.mend(&mut bytes);
            bytes.truncate(header.frame_bytes);
            self.loaded = Some((group, bytes));
        }
        Ok(self.loaded.as_ref().map_or(&[], |(_, bytes)| bytes))
    }
}

impl<R: Read + Seek> Read for Mended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = self.offset;
        let group = self.groups.partition_point(|(start, header)| start + header.frame_bytes as u64 <= offset);
        let start = self.groups.get(group).map_or(u64::MAX, |(start, _)| *start);
        let length = if let Some(within) = offset.checked_sub(start) {
            self.blocks_of(group)?.get(within as usize..).unwrap_or_default().read(buffer)?
        } else {
            self.input.seek(SeekFrom::Start(offset))?;
            self.input.by_ref().take(start - offset).read(buffer)?
        };
        self.offset += length as u64;
        Ok(length)
    }
}

impl<R: Seek> Seek for Mended<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.input.seek(SeekFrom::Start(self.offset))?;
        self.offset = self.input.seek(position)?;
        Ok(self.offset)
    }
}
