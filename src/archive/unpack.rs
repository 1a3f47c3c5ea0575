//! The text within zstd, bzip2 or gzip input: any number of streams, and then perhaps zeros.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use super::member::skip_zeros;
use crate::bytes::zstd;
/// A decompressor that fails drops what it had put in the buffer, so that is kept small.
const STEP_BYTES: usize = 1 << 15;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Zstd,
    Bzip2,
    Gzip,
}

impl Format {
    /// By the first six bytes.
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                Some(Self::Bzip2)
            }
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
            Self::Gzip => "gzip",
        }
    }
}

/// Notes when its reader fails, so that this is not taken for damage.
struct Watched<R>(R, Rc<Cell<bool>>);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect_err(|_| self.1.set(true))
    }
}

enum Stream<R: BufRead> {
    Between(R),
    Zstd(Box<zstd::Decoder<R>>),
    Bzip2(bzip2::bufread::BzDecoder<R>),
    Gzip(Box<flate2::bufread::GzDecoder<R>>),
    Ended,
}

/// Ends where the input is damaged, and sets `cut_off` then.
pub(super) struct Unpacked<R: Read> {
    format: Format,
    stream: Stream<BufReader<Watched<R>>>,
    read_failed: Rc<Cell<bool>>,
    cut_off: Rc<Cell<bool>>,
}

impl<R: Read> Unpacked<R> {
    pub(super) fn new(format: Format, input: R, cut_off: Rc<Cell<bool>>) -> Self {
        let read_failed = Rc::default();
        let input = BufReader::with_capacity(1 << 17, Watched(input, Rc::clone(&read_failed)));
        Self { format, stream: Stream::Between(input), read_failed, cut_off }
    }

    fn decode(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match &mut self.stream {
                Stream::Between(input) => {
                    let zeros = skip_zeros(input)?;
                    match input.fill_buf()? {
                        [] => return Ok(0),
                        _ if zeros > 0 => return Err(io::ErrorKind::InvalidData.into()),
                        _ => 0,
                    }
                }
                Stream::Zstd(decoder) => decoder.read(buffer)?,
                Stream::Bzip2(decoder) => decoder.read(buffer)?,
                Stream::Gzip(decoder) => decoder.read(buffer)?,
                Stream::Ended => return Ok(0),
            };
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            self.stream = match (std::mem::replace(&mut self.stream, Stream::Ended), self.format) {
                (Stream::Between(input), Format::Zstd) => Stream::Zstd(Box::new(zstd::decoder(input)?)),
                (Stream::Between(input), Format::Bzip2) => Stream::Bzip2(bzip2::bufread::BzDecoder::new(input)),
                (Stream::Between(input), Format::Gzip) => {
                    Stream::Gzip(Box::new(flate2::bufread::GzDecoder::new(input)))
                }
                (Stream::Zstd(decoder), _) => Stream::Between(decoder.into_inner()),
                (Stream::Bzip2(decoder), _) => Stream::Between(decoder.into_inner()),
                (Stream::Gzip(decoder), _) => Stream::Between(decoder.into_inner()),
                (Stream::Ended, _) => Stream::Ended,
            };
        }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(STEP_BYTES);
        self.decode(&mut buffer[..length]).or_else(|error| {
            if self.read_failed.take() {
                return Err(error);
            }
            if let Some(need) = unmet_need(&error) {
                return Err(io::Error::new(
                    io::ErrorKind::Unsupported,
                    format!("the {} input needs {need}", self.format.name()),
                ));
            }
            self.cut_off.set(true);
            self.stream = Stream::Ended;
            Ok(0)
        })
    }
}

/// What sound input may lack to be unpacked.
fn unmet_need(error: &io::Error) -> Option<&'static str> {
    zstd::unmet_need(error).or((error.kind() == io::ErrorKind::OutOfMemory).then_some("more memory than there is"))
}
