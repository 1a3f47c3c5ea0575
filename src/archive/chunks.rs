//! Cuts an input, whether it is text or an archive, into chunks of PGN.

use std::io::{Seek, SeekFrom};
use std::path::PathBuf;

use super::options::Options;
use super::repack::Repacker;
use crate::bytes::utf16::{Decoder, Utf16};
use crate::container::Settings;
use crate::error::{Error, Result};
use crate::input::{Bytes, Input, Part, Parts, Unpacking};
use crate::pgn::{Chunk, Chunker, Holds};

enum Cutter<'a> {
    Text(Chunker<Bytes<'a>>),
    /// Text in UTF-16, with the byte order of the next chunk and whether that chunk starts with a byte order mark.
    Utf16(Chunker<Decoder<Bytes<'a>>>, Utf16),
    Archive(Box<Repacker<Bytes<'a>>>),
}

/// The chunks of one part of an input.
pub(crate) struct Chunks<'a> {
    pub(crate) name: Option<PathBuf>,
    cutter: Cutter<'a>,
    /// Names the compression or zip format around the part, if that layer has turned out to be damaged.
    damaged: Box<dyn Fn() -> Option<&'static str>>,
    keep_partial: bool,
    /// Whether the part ended early at damage, which `keep_partial` allows.
    pub(super) was_cut_off: bool,
}

impl<'a> Chunks<'a> {
    pub(crate) fn new(Part { name, is_archive, mut bytes, faults }: Part<'a>, options: &Options) -> Result<Self> {
        let chunk_bytes = options.block_bytes.min(options.chunk_bytes);
        let cutter = if is_archive {
            let most_recovery = most_recovery_percent(&mut bytes)?;
            let mut repacker = Repacker::new(bytes, chunk_bytes, !options.only_games)
                .map_err(|error| error.in_any_file(name.as_deref()))?;
            if let Some(settings) = &mut repacker.settings {
                settings.recovery_percent = settings.recovery_percent.max(most_recovery);
            }
            Cutter::Archive(Box::new(repacker))
        } else if let Some(form) = utf16_of_games(&mut bytes)? {
            Cutter::Utf16(Chunker::new(Decoder::new(bytes, form)?, chunk_bytes), form)
        } else {
            Cutter::Text(Chunker::new(bytes, chunk_bytes))
        };
        let damaged = Box::new(move || faults.damaged());
        Ok(Self { name, cutter, damaged, keep_partial: options.keep_partial, was_cut_off: false })
    }

    /// The settings of an archive that is being repacked.
    pub(super) fn settings(&self) -> Option<Settings> {
        if let Cutter::Archive(archive) = &self.cutter { archive.settings } else { None }
    }

    pub(crate) fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        let chunk = match &mut self.cutter {
            Cutter::Text(chunker) => chunker.next_chunk().map_err(Error::Io),
            Cutter::Utf16(chunker, form) => chunker.next_chunk().map_err(Error::Io).map(|chunk| match chunk {
                Some(chunk) => Some(Chunk { utf16: Some(std::mem::replace(form, form.continued())), ..chunk }),
                None => chunker.input.rest.pop().map(|odd_byte| Chunk::new(vec![odd_byte], Holds::NoGames)),
            }),
            Cutter::Archive(archive) => match archive.next_chunk() {
                Err(Error::Damaged(_)) if self.keep_partial => {
                    self.was_cut_off = true;
                    archive.next_chunk()
                }
                chunk => chunk,
            },
        };
        let damaged = (self.damaged)();
        self.was_cut_off |= damaged.is_some();
        let chunk = damaged.filter(|_| !self.keep_partial).map_or(chunk, |format| Err(Error::CutOff(format)));
        chunk.map_err(|error| error.in_any_file(self.name.as_deref()))
    }
}

/// The form of UTF-16, if the input has a byte order mark and starts with games. The mark alone is not enough, since
/// any other file may start with the same two bytes by chance.
fn utf16_of_games(bytes: &mut Bytes) -> Result<Option<Utf16>> {
    let Some(form) = Utf16::of(&bytes.peek(2)?) else { return Ok(None) };
    Ok(crate::input::starts_with_games(bytes)?.then_some(form))
}

/// The largest share of recovery data in an archive, if its indices can be read ahead.
fn most_recovery_percent(bytes: &mut Bytes) -> Result<u8> {
    let Bytes::Seekable(reader) = bytes else { return Ok(0) };
    let start = reader.stream_position()?;
    // Whoever reads the blocks will meet any damage again.
    let percent =
        crate::container::ArchiveRef::from_reader(&mut *reader).map_or(0, |archive| archive.most_recovery_percent);
    reader.seek(SeekFrom::Start(start))?;
    Ok(percent)
}

/// The chunks of all parts of an input, for a caller that wants its games and not its exact bytes. An error is the last
/// item.
pub(crate) fn all_chunks<'a>(input: Input<'a>, options: &Options) -> impl Iterator<Item = Result<Chunk>> + use<'a> {
    let mut parts = Parts::new(input, Unpacking::Games);
    let mut current = None::<Chunks>;
    let options = options.clone();
    let mut next = move || loop {
        if let Some(chunk) = current.as_mut().map(Chunks::next_chunk).transpose()?.flatten() {
            return Ok(Some(chunk));
        }
        let Some(part) = parts.next_part()? else { return Ok(None) };
        current = Some(Chunks::new(part, &options)?);
    };
    let mut has_failed = false;
    std::iter::from_fn(move || if has_failed { None } else { next().inspect_err(|_| has_failed = true).transpose() })
}
