//! A file on a web server.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ureq::Body;
use ureq::http::{Response, StatusCode, header};

use super::http::Client;
use super::retry::{self, dropped, persist};
use super::snapshot::Snapshot;
use crate::container::cache::IndexFile;
use crate::container::{RangeReader, TRAILER_BYTES, read_indices};
use crate::error::{Error, Result};
use crate::input::{Compression, Streams};
use crate::parallel::locked;
use crate::warning::Warning;

/// How many bytes the first request asks for. Its answer tells the length and the kind of the file.
const HEAD_BYTES: u64 = 2 << 10;
/// How often in a row a server may ignore a range before the whole file is taken. A cache may do so once, while it
/// fills.
const MOST_IGNORED_RANGES: u32 = 2;

/// The content encodings that change a file's bytes. Stores of objects send any other word that the uploader has put
/// there, such as `utf-8` or `aws-chunked`, with the bytes as they are.
const ENCODINGS: [&str; 10] =
    ["gzip", "x-gzip", "zstd", "deflate", "br", "compress", "x-compress", "dcb", "dcz", "aes128gcm"];

/// A file at an `http://` or `https://` address. Only what is read is downloaded, unless the
/// server sends no ranges: then the whole file goes to a temporary one first.
///
/// ```no_run
/// let remote = plypack::RemoteFile::open("https://example.org/games.plp")?;
/// let game = plypack::Archive::from_reader(remote.reader()?).and_then(|archive| archive.game("7".parse()?));
/// println!("{}", game.map_err(|error| remote.explain(error))?.result());
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone)]
pub struct RemoteFile(Arc<Server>);

struct Server {
    client: Client,
    /// How long it may be away.
    patience: Duration,
    /// Where the index of an archive would be, and that file once it has been found.
    index_address: String,
    index: OnceLock<Box<Server>>,
    length: u64,
    validator: Option<Vec<u8>>,
    /// The file's first bytes.
    head: Vec<u8>,
    /// The file's last `TRAILER_BYTES` as they were first fetched, by which a change is noticed. In an archive they are
    /// the checksums of the last index.
    trailer: OnceLock<Vec<u8>>,
    /// The first range that was fetched up to the file's end. It is kept since each new `RangeReader` asks for it.
    tail: OnceLock<Vec<u8>>,
    /// A temporary copy of the whole file, once the server has sent that instead of a range.
    copy: Mutex<Option<Snapshot>>,
}

impl RemoteFile {
    /// Asks the server for the start of the file. Redirects are followed, and proxies and certificates are the
    /// system's.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::Invalid`], within [`Error::File`].
    pub fn open(address: &str) -> Result<Self> {
        Server::open(address, retry::patience()?)
            .map(|server| Self(Arc::new(server)))
            .map_err(|error| error.in_file(address))
    }

    /// Sets the function that the whole process calls while it waits for a server that is away: once with a warning, and
    /// then ten times a second with `None`. An error from it ends the wait.
    pub fn while_waiting(listener: impl Fn(Option<&Warning>) -> Result<()> + Send + Sync + 'static) {
        retry::set_listener(Arc::new(listener));
    }

    /// Its size in bytes.
    pub fn length(&self) -> u64 {
        self.0.length
    }

    /// Its bytes, for [`Archive::from_reader`](crate::Archive::from_reader) or [`decompress`](crate::decompress).
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn reader(&self) -> Result<RangeReader<'static>> {
        let server = Arc::clone(&self.0);
        Ok(RangeReader::new(self.length(), move |range| server.fetch_or_recall(range))?.with_head(self.0.head.clone()))
    }

    /// Its length, and a checksum of its ends and of the version that the server names. Another process can tell by
    /// these whether it has the same file.
    pub(super) fn state(&self) -> Result<(u64, u32)> {
        let ends = Snapshot::of_reader(self.reader()?, self.length()).fingerprint()?;
        let mut fingerprint = crc32fast::Hasher::new_with_initial(ends);
        fingerprint.update(self.0.validator.as_deref().unwrap_or_default());
        Ok((self.length(), fingerprint.finalize()))
    }

    /// Fails unless it is the file that [`Self::state`] gave `state` for.
    pub(super) fn check_state(&self, state: (u64, u32)) -> Result<()> {
        if self.state()? == state { Ok(()) } else { Err(changed().into()) }
    }

    /// The index that may lie beside it. Nothing is asked of the server until that is read. `None` if the server sends
    /// no ranges: the archive is then here already, and quicker to search than an index is to download.
    pub(super) fn index(&self) -> Option<IndexFile<'static>> {
        let archive = Arc::clone(&self.0);
        let fetch = move |range: Range<u64>| {
            if archive.index.get().is_none() {
                let _ = archive
                    .index
                    .set(Box::new(Server::open(&archive.index_address, retry::FOR_INDEX).map_err(io::Error::other)?));
            }
            let index = archive.index.get().ok_or(io::ErrorKind::NotFound)?;
            let range = range.start..range.end.min(index.length);
            let known = (range.end <= HEAD_BYTES).then(|| index.head.get(range.start as usize..range.end as usize));
            // A time-out may be reported as `WouldBlock`, which means something else to an index.
            known.flatten().map_or_else(|| index.fetch(range).map_err(io::Error::other), |known| Ok(known.to_vec()))
        };
        locked(&self.0.copy).is_none().then(|| IndexFile::remote(fetch))
    }

    /// A file that was replaced while it was read seems damaged, unless its server tells of the change.
    /// Given such an error, this looks again, and says so if that is the cause.
    pub fn explain(&self, error: Error) -> Error {
        match error.cause() {
            Error::Damaged(_) | Error::NotAnArchive | Error::CutOff(_) => {
                let end = self.length().saturating_sub(TRAILER_BYTES as u64)..self.length();
                self.0.fetch(end).map_or_else(Error::Io, |_| error)
            }
            _ => error,
        }
    }
}

impl fmt::Debug for RemoteFile {
    /// Without the address, which may hold secrets.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("RemoteFile").field("length", &self.length()).finish_non_exhaustive()
    }
}

impl Server {
    fn open(address: &str, patience: Duration) -> Result<Self> {
        let client = Client::new(address)?;
        let ask = || client.get(Some(&(0..HEAD_BYTES)));
        let mut first = Some(persist(client.name(), patience.min(retry::AT_FIRST), ask)?);
        let (length, validator, head, copy) = persist(client.name(), patience, || {
            let mut response = first.take().map_or_else(ask, Ok)?;
            let validator = validator(&response);
            let mut head = Vec::new();
            if let Some((0, Some(length))) = sent_range(&response) {
                // What does not arrive here is asked for when it is read.
                let _ = response.body_mut().as_reader().take(HEAD_BYTES.min(length)).read_to_end(&mut head);
                return Ok((length, validator, head, None));
            }
            // This is also for the status 416, which some servers send for a file that is shorter than the range.
            let copy = download(&client, response)?;
            Ok((copy.length(), validator, head, Some(copy)))
        })?;
        Ok(Self {
            client,
            patience,
            index_address: index_address(address),
            index: OnceLock::new(),
            length,
            validator,
            head,
            trailer: OnceLock::new(),
            tail: OnceLock::new(),
            copy: Mutex::new(copy),
        })
    }

    fn fetch_or_recall(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        match self.tail.get().filter(|tail| range == (self.length - tail.len() as u64..self.length)) {
            Some(tail) => Ok(tail.clone()),
            None if range.end == self.length => self.fetch(range).inspect(|tail| _ = self.tail.set(tail.clone())),
            None => self.fetch(range),
        }
    }

    /// Fetches a range of the file. If that took several requests and the server names no versions, the file's ends are
    /// compared again, since a server that was away may have another file of the same length.
    fn fetch(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut requests = 0;
        let bytes = self.fetch_in_parts(range, &mut requests)?;
        if requests > 1 && self.validator.is_none() {
            let tail = self.tail.get().map_or(&[][..], Vec::as_slice);
            for (start, known) in [(0, self.head.as_slice()), (self.length - tail.len() as u64, tail)] {
                if self.fetch_in_parts(start..start + known.len() as u64, &mut 0)? != known {
                    return Err(changed());
                }
            }
        }
        Ok(bytes)
    }

    /// Fetches a range, and counts the requests. After a short answer or a dropped connection, it asks for the rest.
    fn fetch_in_parts(&self, range: Range<u64>, requests: &mut u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut ignored = 0;
        while let start = range.start + bytes.len() as u64
            && start < range.end
        {
            if let Some(mut copy) = { locked(&self.copy).clone() } {
                copy.seek(SeekFrom::Start(start))?;
                copy.take(range.end - start).read_to_end(&mut bytes)?;
                break;
            }
            persist(self.client.name(), self.patience, || {
                *requests += 1;
                let response = self.client.get(Some(&(start..range.end)))?;
                if let Some((first, length)) = sent_range(&response).filter(|&(first, _)| first <= start) {
                    self.check(&response, length)?;
                    return read_part(response, start - first, range.end - start, &mut bytes);
                }
                ignored += 1;
                if response.status() == StatusCode::RANGE_NOT_SATISFIABLE {
                    return Err(changed());
                } else if ignored >= MOST_IGNORED_RANGES {
                    self.check(&response, None)?;
                    let copy = download(&self.client, response)?;
                    (copy.length() == self.length).then_some(()).ok_or_else(changed)?;
                    *locked(&self.copy) = Some(copy);
                }
                Ok(())
            })?;
        }
        match bytes.last_chunk::<TRAILER_BYTES>().filter(|_| range.end == self.length) {
            Some(trailer) if self.trailer.get_or_init(|| trailer.to_vec()) != trailer => Err(changed()),
            _ => Ok(bytes),
        }
    }

    /// Fails if a response's length or validator shows that the file has changed since the first request. A response
    /// with a content encoding has a validator of its own, which is not compared.
    fn check(&self, response: &Response<Body>, length: Option<u64>) -> io::Result<()> {
        let validators = validator(response).zip(self.validator.as_ref()).filter(|_| encoding(response).is_none());
        let is_same =
            length.is_none_or(|length| length == self.length) && validators.is_none_or(|(now, first)| now == *first);
        is_same.then_some(()).ok_or_else(changed)
    }
}

/// Adds up to `wanted` bytes of a body to `bytes`, after passing over `skipped`. It fails only if none arrives.
fn read_part(response: Response<Body>, skipped: u64, wanted: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    let mut body = response.into_body().into_reader();
    let before = bytes.len();
    // Reading up to the body's end lets the connection be used again.
    let read = io::copy(&mut body.by_ref().take(skipped), &mut io::sink())
        .and_then(|_| body.take(wanted + 1).read_to_end(bytes));
    bytes.truncate(before + wanted as usize);
    if bytes.len() > before { Ok(()) } else { Err(dropped(read.err().unwrap_or(io::ErrorKind::UnexpectedEof.into()))) }
}

/// Downloads the whole file to a temporary one. It uses the body of `response` if that has the whole file, and
/// otherwise makes a new request.
fn download(client: &Client, response: Response<Body>) -> io::Result<Snapshot> {
    let response = if response.status() == StatusCode::OK { response } else { client.get(None)? };
    if response.status() != StatusCode::OK {
        return Err(io::Error::other("the server sends neither the ranges that are asked for nor the whole file"));
    }
    let is_measured =
        [header::CONTENT_LENGTH, header::TRANSFER_ENCODING].iter().any(|name| response.headers().contains_key(name));
    let encoding = encoding(&response);
    let body = response.into_body().into_reader();
    let mut body: Box<dyn Read> = match encoding.as_deref() {
        None => Box::new(body),
        Some("gzip" | "x-gzip") => Box::new(Streams::new(Compression::Gzip, body)),
        Some("zstd") => Box::new(Streams::new(Compression::Zstd, body)),
        Some("deflate") => Box::new(flate2::read::ZlibDecoder::new(body)),
        Some(other) => {
            return Err(io::Error::other(format!(
                "the server sends the content encoding {other:?}, which was not asked for"
            )));
        }
    };
    let mut file = tempfile::tempfile()?;
    let length = io::copy(&mut body, &mut file)
        .map_err(|error| if error.kind() == io::ErrorKind::StorageFull { error } else { dropped(error) })?;
    if !is_measured && matches!(read_indices(&mut file, 0..length), Err(Error::Damaged(_))) {
        return Err(dropped(io::Error::other("the server gave no length, and the file ends too early")));
    }
    Ok(Snapshot::of_file(file, length))
}

/// Where the bytes of a partial response start, and the length of the file if the server tells it. A range of encoded
/// content counts the encoded bytes, and is of no use.
fn sent_range(response: &Response<Body>) -> Option<(u64, Option<u64>)> {
    let is_part = response.status() == StatusCode::PARTIAL_CONTENT && encoding(response).is_none();
    let range = response.headers().get(header::CONTENT_RANGE).filter(|_| is_part)?;
    let (range, length) = range.to_str().ok()?.strip_prefix("bytes ")?.split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, length.parse().ok()))
}

fn encoding(response: &Response<Body>) -> Option<String> {
    let names =
        String::from_utf8_lossy(response.headers().get(header::CONTENT_ENCODING)?.as_bytes()).to_ascii_lowercase();
    let known: Vec<&str> = names.split(',').map(str::trim).filter(|name| ENCODINGS.contains(name)).collect();
    (!known.is_empty()).then(|| known.join(", "))
}

/// A response's `ETag`, or else its `Last-Modified`. Caches turn strong entity tags into weak ones, so the prefix `W/`
/// is dropped.
fn validator(response: &Response<Body>) -> Option<Vec<u8>> {
    let value = response.headers().get(header::ETAG).or(response.headers().get(header::LAST_MODIFIED))?.as_bytes();
    Some(value.strip_prefix(b"W/").unwrap_or(value).to_vec())
}

/// The address with `.index` at the end of its path.
fn index_address(address: &str) -> String {
    let (path, rest) = address.split_at(address.find(['?', '#']).unwrap_or(address.len()));
    format!("{path}.index{rest}")
}

fn changed() -> io::Error {
    io::Error::other("the file changed on the server while it was read; try again")
}
