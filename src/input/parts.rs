//! Takes the layers off an input, and gives the texts and archives within it one after another.

use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use super::faults::Faults;
use super::streams::{Compression, Streams};
use super::zip::{Zip, is_zip};
use super::{Bytes, Input};
use crate::container::{MAGIC, may_be_archive};
use crate::error::{Error, Result};
use crate::pgn::{read_games, starts_with_tags};
use crate::warning::{Warning, WarningKind};

/// How deep zips and compression may nest. A zip can be made to hold itself.
const MOST_LAYERS: usize = 8;
/// How many bytes at the start of an input are enough to recognise any format.
const MARK_BYTES: usize = 10;
/// How many bytes at the start of a text, such as a zip's member, are read to tell whether it is PGN.
const SAMPLE_BYTES: usize = 64 << 10;

/// How far an input is unpacked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unpacking {
    /// Not at all.
    Raw,
    /// Down to the exact bytes of its texts.
    Exact,
    /// Down to text whose games can be read: UTF-16 becomes UTF-8.
    Games,
}

/// A text or an archive within an input.
pub(crate) struct Part<'a> {
    /// For a member of a zip, the zip's name and then its own.
    pub(crate) name: Option<PathBuf>,
    pub(crate) is_archive: bool,
    /// The unpacked bytes. They end early where a layer around them is damaged, and `faults` then says so.
    pub(crate) bytes: Bytes<'a>,
    pub(crate) faults: Faults,
}

/// Bytes that are still to be looked at, with their name and the number of layers around them.
struct Layer<'a>(Bytes<'a>, Option<PathBuf>, usize);

pub(crate) struct Parts<'a> {
    input: Option<Layer<'a>>,
    /// The zips that are being read, the outermost first.
    zips: Vec<(Zip<'a>, Option<PathBuf>, usize)>,
    unpacking: Unpacking,
    faults: Faults,
    /// Whether a member of a zip has been given, and whether one has been passed over.
    gave_member: bool,
    skipped_member: bool,
    pub(crate) warnings: Vec<Warning>,
}

impl<'a> Parts<'a> {
    pub(crate) fn new(Input { bytes, name, warnings, .. }: Input<'a>, unpacking: Unpacking) -> Self {
        let input = Some(Layer(bytes, name, 0));
        let zips = Vec::new();
        let faults = Faults::default();
        Self { input, zips, unpacking, faults, gave_member: false, skipped_member: false, warnings }
    }

    /// The next text or archive, or `None` at the end. The caller must be done reading the previous part.
    pub(crate) fn next_part(&mut self) -> Result<Option<Part<'a>>> {
        loop {
            self.faults.forget_damage();
            let layer = match (self.input.take(), self.zips.last_mut()) {
                (Some(layer), _) => layer,
                (None, None) => return Ok(None),
                (None, Some((zip, name, depth))) => {
                    let Some(member) = zip.members.next() else {
                        match self.close_zip() {
                            None => continue,
                            whole => return Ok(whole),
                        }
                    };
                    let zip_name = name.as_deref().unwrap_or(Path::new("the zip")).display();
                    let name = PathBuf::from(format!("{zip_name}/{}", member.name));
                    match zip.read(&member) {
                        Ok(bytes) => Layer(Bytes::Stream(bytes), Some(name), *depth + 1),
                        Err(Error::Refused(why)) if !is_called_pgn(&name) => {
                            self.skip(&name, why);
                            continue;
                        }
                        Err(Error::Refused(why)) => {
                            return Err(Error::Refused(format!("{why}; unpack the zip first")).in_file(name));
                        }
                        Err(error) => return Err(error.in_file(name)),
                    }
                }
            };
            let name = layer.1.clone();
            if let Some(part) = self.unpack(layer).map_err(|error| error.in_any_file(name.as_deref()))? {
                return Ok(Some(part));
            }
        }
    }

    /// Ends the innermost zip. If it is also the outermost and none of its members was PGN, as in a document, the zip
    /// file itself is given as the input's one part.
    fn close_zip(&mut self) -> Option<Part<'a>> {
        let (zip, name, _) = self.zips.pop()?;
        let bytes = Bytes::Stream(Box::new(zip.whole()));
        (self.zips.is_empty() && self.skipped_member && !self.gave_member).then(|| Part {
            name,
            is_archive: false,
            bytes,
            faults: self.faults.clone(),
        })
    }

    fn skip(&mut self, member: &Path, why: String) {
        self.skipped_member = true;
        self.warnings.push(Warning::about(member, WarningKind::SkippedMember(why)));
    }

    /// Takes the layers of compression off, and gives the part within them. `None` for a zip, whose members come next,
    /// and for a member of a zip that is not PGN.
    fn unpack(&mut self, Layer(mut bytes, name, mut depth): Layer<'a>) -> Result<Option<Part<'a>>> {
        let faults = self.faults.clone();
        let mut head = if self.unpacking == Unpacking::Raw { Vec::new() } else { bytes.peek(MARK_BYTES)? };
        while let Some(compression) = Compression::of(&head).filter(|_| depth <= MOST_LAYERS) {
            let streams = Streams::new(compression, faults.watch(bytes));
            bytes = Bytes::Stream(Box::new(faults.until_damage(compression.name(), streams)));
            depth += 1;
            head = bytes.peek(MARK_BYTES)?;
        }
        if depth > MOST_LAYERS {
            return Err(Error::Refused(format!("zips and compression nest deeper than the limit of {MOST_LAYERS}")));
        } else if is_zip(&head) {
            let file = bytes.into_seekable()?;
            faults.damaged().map_or(Ok(()), |format| Err(Error::CutOff(format)))?;
            self.zips.push((Zip::open(file, &faults)?, name, depth));
            return Ok(None);
        }
        let is_archive =
            head.starts_with(MAGIC) || self.unpacking == Unpacking::Games && depth == 0 && may_be_archive(&head);
        if let Some(member) = name.as_deref().filter(|_| !self.zips.is_empty()) {
            if !is_archive && !is_pgn(&bytes.peek(SAMPLE_BYTES)?, member) && faults.damaged().is_none() {
                self.skip(member, "it is not PGN".to_owned());
                return Ok(None);
            }
            self.gave_member = true;
        }
        if self.unpacking == Unpacking::Games && is_utf16(&head) {
            bytes = Bytes::Stream(Box::new(DecodeReaderBytes::new(bytes)));
        }
        Ok(Some(Part { name, is_archive, bytes, faults }))
    }
}

pub(super) fn is_utf16(head: &[u8]) -> bool {
    crate::bytes::utf16::Utf16::of(head).is_some()
}

/// Whether there is a game near the start of a text, which is decoded first if it has a byte order mark.
pub(crate) fn starts_with_games(bytes: &mut Bytes) -> Result<bool> {
    Ok(has_games(&decoded(&bytes.peek(SAMPLE_BYTES)?)))
}

fn decoded(sample: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let _ = DecodeReaderBytes::new(sample).read_to_end(&mut text);
    text
}

fn has_games(text: &[u8]) -> bool {
    starts_with_tags(text) || read_games(text).any(|(_, game)| game.lend().is_surely_chess())
}

fn is_called_pgn(member: &Path) -> bool {
    member.file_name().is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().contains(".pgn"))
}

/// Whether a zip's member that starts with `sample` is to be read as PGN. Unless its name has `.pgn` in it, it must
/// start with tags, since a README may quote moves.
fn is_pgn(sample: &[u8], member: &Path) -> bool {
    let text = decoded(sample);
    starts_with_tags(&text) || is_called_pgn(member) && (sample.len() == SAMPLE_BYTES || has_games(&text))
}

/// Whether a file that starts with `head` must be unpacked or decoded before its games can be read.
pub(crate) fn is_wrapped(head: &[u8]) -> bool {
    Compression::of(head).is_some() || is_zip(head) || is_utf16(head) || head.starts_with(MAGIC)
}
