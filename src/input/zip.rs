//! The members of a zip file, in the order of its directory. Two may have the same name.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::rc::Rc;

use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::faults::Faults;
use super::streams::{Compression, Streams};
use crate::container::ReadSeek;
use crate::error::{Error, Result};

/// Whether these are the first bytes of a zip file, or of an empty one. One that was made to be split over several disks
/// has a mark before its first member, even if it fits on one.
pub(crate) fn is_zip(head: &[u8]) -> bool {
    let head = head.strip_prefix(b"PK\x07\x08").or(head.strip_prefix(b"PK00")).unwrap_or(head);
    matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// A handle on the zip file. Clones share the file, and each has its own position.
#[derive(Clone)]
struct Shared<'a> {
    file: Rc<RefCell<Box<dyn ReadSeek + Send + 'a>>>,
    position: u64,
    faults: Faults,
}

impl ReaderAt for Shared<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        // An offset that no file can have is damage, and reads as the end.
        let Ok(_) = i64::try_from(offset) else { return Ok(0) };
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read(buffer)).inspect_err(|_| self.faults.note_failure())
    }
}

impl Read for Shared<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_at(buffer, self.position).inspect(|&length| self.position += length as u64)
    }
}

pub(super) struct Member {
    pub(super) name: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
    checksum: u32,
}

pub(super) struct Zip<'a> {
    archive: ZipArchive<Shared<'a>>,
    /// The files that are still to be read, without folders and empty ones.
    pub(super) members: std::vec::IntoIter<Member>,
}

fn explained(error: rawzip::Error, faults: &Faults) -> Error {
    if faults.has_failed() { Error::Io(io::Error::other(error)) } else { Error::CutOff("zip") }
}

impl<'a> Zip<'a> {
    pub(super) fn open(mut file: Box<dyn ReadSeek + Send + 'a>, faults: &Faults) -> Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let shared = Shared { file: Rc::new(RefCell::new(file)), position: 0, faults: faults.clone() };
        let located = ZipLocator::new().locate_in_reader(shared, &mut buffer, length);
        let archive = located.map_err(|(_, error)| explained(error, faults))?;
        let mut members = Vec::new();
        let mut entries = archive.entries(&mut buffer);
        let mut listed = 0u64;
        while let Some(entry) = entries.next_entry().map_err(|error| explained(error, faults))? {
            listed += 1;
            if entry.uncompressed_size_hint() > 0 || entry.crc32() != 0 {
                members.push(Member {
                    name: String::from_utf8_lossy(entry.file_path().as_ref()).into_owned(),
                    place: entry.wayfinder(),
                    method: entry.compression_method(),
                    is_encrypted: entry.flags().is_encrypted(),
                    checksum: entry.crc32(),
                });
            }
        }
        if listed < archive.entries_hint() {
            return Err(Error::CutOff("zip"));
        }
        Ok(Self { archive, members: members.into_iter() })
    }

    /// The bytes of the zip file itself.
    pub(super) fn whole(&self) -> impl Read + use<'a> {
        self.archive.get_ref().clone()
    }

    /// The bytes of a member. They end early where it is damaged. [`Error::Refused`] if it cannot be unpacked.
    pub(super) fn read(&self, member: &Member) -> Result<Box<dyn Read + 'a>> {
        if member.is_encrypted {
            return Err(Error::Refused("it is encrypted".to_owned()));
        }
        let shared = self.archive.get_ref();
        let entry = self.archive.get_entry(member.place).map_err(|error| explained(error, &shared.faults))?;
        let (start, end) = entry.compressed_data_range();
        let length = member.place.uncompressed_size_hint();
        let packed = BufReader::with_capacity(1 << 16, Shared { position: start, ..shared.clone() }.take(end - start));
        let decoder: Box<dyn Read> = match member.method {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(packed)),
            CompressionMethod::DEFLATE64 => Box::new(deflate64::Deflate64Decoder::with_buffer(packed)),
            CompressionMethod::BZIP2 => Box::new(Streams::new(Compression::Bzip2, packed)),
            CompressionMethod::ZSTD => Box::new(Streams::new(Compression::Zstd, packed)),
            CompressionMethod::XZ => Box::new(Streams::new(Compression::Xz, packed)),
            CompressionMethod::LZMA => Box::new(lzma(packed, length).map_err(|_| Error::CutOff("zip"))?),
            method => return Err(Error::Refused(format!("it is packed by the method {method}"))),
        };
        let checked = Checked { bytes: flate2::CrcReader::new(decoder), checksum: member.checksum };
        Ok(Box::new(shared.faults.until_damage("zip", checked)))
    }
}

/// A decoder for a member that is packed by LZMA. In a zip, the data follows the library's version, the size of the
/// LZMA properties, and the properties (APPNOTE 5.8.8).
fn lzma(mut packed: impl Read, length: u64) -> io::Result<impl Read> {
    let mut head = [0; 9];
    packed.read_exact(&mut head)?;
    let [_, _, _, _, properties, dictionary @ ..] = head;
    lzma_rust2::LzmaReader::new_with_props(packed, length, properties, u32::from_le_bytes(dictionary), None)
}

/// A reader that fails at the end of its bytes unless their CRC-32 is `checksum`.
struct Checked<R> {
    bytes: flate2::CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer)? {
            0 if !buffer.is_empty() && self.bytes.crc().sum() != self.checksum => {
                Err(io::ErrorKind::InvalidData.into())
            }
            length => Ok(length),
        }
    }
}
