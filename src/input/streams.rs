//! Decompresses zstd, bzip2, gzip or xz. The input may be any number of streams in a row, and may end with zeros as
//! padding.

use std::io::{self, BufRead, BufReader, Read};

use crate::bytes::zstd;
use crate::container::skip_zeros;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Zstd,
    Bzip2,
    Gzip,
    Xz,
}

impl Compression {
    /// Recognises a format by its magic number, for which the first six bytes are enough.
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                Some(Self::Bzip2)
            }
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
            Self::Gzip => "gzip",
            Self::Xz => "xz",
        }
    }
}

enum State<R: BufRead> {
    Between(R),
    Zstd(Box<zstd::Decoder<R>>),
    Bzip2(bzip2::bufread::BzDecoder<R>),
    Gzip(Box<flate2::bufread::GzDecoder<R>>),
    /// The xz reader goes on from one stream to the next by itself.
    Xz(Box<lzma_rust2::XzReader<R>>),
    Ended,
}

pub(crate) struct Streams<R: Read> {
    compression: Compression,
    state: State<BufReader<R>>,
}

impl<R: Read> Streams<R> {
    pub(crate) fn new(compression: Compression, input: R) -> Self {
        Self { compression, state: State::Between(BufReader::with_capacity(1 << 17, input)) }
    }
}

impl<R: Read> Read for Streams<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match &mut self.state {
                State::Between(input) => {
                    let zeros = skip_zeros(input)?;
                    match input.fill_buf()? {
                        [] => return Ok(0),
                        _ if zeros > 0 => return Err(io::ErrorKind::InvalidData.into()),
                        _ => 0,
                    }
                }
                State::Zstd(decoder) => decoder.read(buffer)?,
                State::Bzip2(decoder) => decoder.read(buffer)?,
                State::Gzip(decoder) => decoder.read(buffer)?,
                State::Xz(decoder) => decoder.read(buffer)?,
                State::Ended => return Ok(0),
            };
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            self.state = match std::mem::replace(&mut self.state, State::Ended) {
                State::Between(input) => match self.compression {
                    Compression::Zstd => State::Zstd(Box::new(zstd::decoder(input)?)),
                    Compression::Bzip2 => State::Bzip2(bzip2::bufread::BzDecoder::new(input)),
                    Compression::Gzip => State::Gzip(Box::new(flate2::bufread::GzDecoder::new(input))),
                    Compression::Xz => State::Xz(Box::new(lzma_rust2::XzReader::new(input, true))),
                },
                State::Zstd(decoder) => State::Between(decoder.into_inner()),
                State::Bzip2(decoder) => State::Between(decoder.into_inner()),
                State::Gzip(decoder) => State::Between(decoder.into_inner()),
                State::Xz(_) | State::Ended => State::Ended,
            };
        }
    }
}
