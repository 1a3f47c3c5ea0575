//! An archive on a web server.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, ResponseExt};

use super::database::is_archive;
use crate::archive::{TRAILER_BYTES, read_indices};
use crate::{Error, RangeReader, Result};

/// The first request asks for so much, which tells the length, and whether it is an archive at all.
const HEAD_BYTES: u64 = 2 << 10;
/// How long a server may be silent.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often in a row a request is tried that brings nothing, and the first pause between two tries.
const TRIES: u32 = 3;
const PAUSE: Duration = Duration::from_millis(200);

/// An archive at an `http://` or `https://` address. Only what is read is downloaded, unless the
/// server sends no ranges: then the whole file goes to a temporary one first.
///
/// ```no_run
/// let remote = plypack::RemoteFile::open("https://example.org/games.plp")?;
/// let game = plypack::Archive::from_reader(remote.reader()?).and_then(|archive| archive.game("7".parse()?));
/// println!("{}", game.map_err(|error| remote.explain(error))?.result());
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RemoteFile(Arc<Origin>);

#[derive(Debug)]
enum Origin {
    Ranges(Server),
    Copy(std::sync::Mutex<std::fs::File>, u64),
}

#[derive(Debug)]
struct Server {
    agent: Agent,
    /// After any redirects.
    address: Uri,
    length: u64,
    validator: Option<header::HeaderValue>,
    /// The file's last bytes when they were first fetched. They are a checksum of its last index.
    trailer: OnceLock<Vec<u8>>,
}

impl RemoteFile {
    /// Asks the server for the start of the file. Redirects are followed, and proxies and certificates are the system's.
    ///
    /// # Errors
    /// [`Error::Io`] or [`Error::NotAnArchive`], within [`Error::File`].
    pub fn open(address: &str) -> Result<Self> {
        Origin::open(address).map(|origin| Self(Arc::new(origin))).map_err(|error| error.in_file(address))
    }

    /// Its size in bytes.
    pub fn length(&self) -> u64 {
        match &*self.0 {
            Origin::Ranges(server) => server.length,
            Origin::Copy(_, length) => *length,
        }
    }

    /// Its bytes, for [`Archive::from_reader`](crate::Archive::from_reader) or [`decompress`](crate::decompress).
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn reader(&self) -> Result<RangeReader<'static>> {
        let origin = Arc::clone(&self.0);
        RangeReader::new(self.length(), move |range| match &*origin {
            Origin::Ranges(server) => server.fetch(range),
            Origin::Copy(file, _) => {
                let (mut file, mut bytes) = (crate::parallel::locked(file), Vec::new());
                file.seek(SeekFrom::Start(range.start))?;
                (&mut *file).take(range.end - range.start).read_to_end(&mut bytes).map(|_| bytes)
            }
        })
    }

    /// A file that was replaced while it was read seems damaged, unless its server tells of the change.
    /// Given such an error, this looks again, and says so if that is the cause.
    pub fn explain(&self, error: Error) -> Error {
        match (&*self.0, error.cause()) {
            (Origin::Ranges(server), Error::Damaged(_) | Error::NotAnArchive) => server
                .fetch(server.length.saturating_sub(TRAILER_BYTES as u64)..server.length)
                .map_or_else(Error::Io, |_| error),
            _ => error,
        }
    }
}

impl Origin {
    fn open(address: &str) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "it lacks post-quantum key exchange, but the other provider takes minutes to compile"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .user_agent(concat!("plypack/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE));
        let agent = Agent::from(config.build());
        let address = address.parse().map_err(|error| Error::Invalid(format!("this is no address: {error}")))?;
        persist(|| {
            let mut response = request(&agent, &address, 0..HEAD_BYTES)?;
            let mut head = Vec::new();
            let (sent, mut body) = (sent_range(&response), response.body_mut().as_reader());
            body.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(dropped)?;
            let is_archive = !head.is_empty() && is_archive(&head[..head.len().min(8)]);
            Ok(match (response.status(), sent) {
                (StatusCode::RANGE_NOT_SATISFIABLE, _) => Err(Error::NotAnArchive),
                (_, Some(_)) if head.is_empty() => return Err(dropped(io::ErrorKind::UnexpectedEof.into())),
                _ if !is_archive => Err(Error::NotAnArchive),
                (StatusCode::PARTIAL_CONTENT, None) => {
                    Err(Error::Io(io::Error::other("the server does not tell the file's length")))
                }
                (_, Some((_, length))) => Ok(Self::Ranges(Server {
                    agent: agent.clone(),
                    address: response.get_uri().clone(),
                    length,
                    validator: validator(&response),
                    trailer: OnceLock::new(),
                })),
                (_, None) => Ok(Self::download(&head, response)?),
            })
        })?
    }

    fn download(head: &[u8], response: Response<Body>) -> io::Result<Self> {
        let is_measured = [header::CONTENT_LENGTH, header::TRANSFER_ENCODING]
            .iter()
            .any(|name| response.headers().contains_key(name));
        let mut file = tempfile::tempfile()?;
        let length = io::copy(&mut head.chain(response.into_body().into_reader()), &mut file)
            .map_err(|error| if error.kind() == io::ErrorKind::StorageFull { error } else { dropped(error) })?;
        if !is_measured && matches!(read_indices(&mut file, 0..length), Err(Error::Damaged(_))) {
            return Err(dropped(io::Error::other("the server gave no length, and the file ends too early")));
        }
        Ok(Self::Copy(file.into(), length))
    }
}

impl Server {
    /// After a dropped connection, it asks for the rest.
    fn fetch(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let start = range.start + bytes.len() as u64
            && start < range.end
        {
            persist(|| {
                let mut response = request(&self.agent, &self.address, start..range.end)?;
                if sent_range(&response) != Some((start, self.length)) || validator(&response) != self.validator {
                    return Err(changed());
                }
                let read = response.body_mut().as_reader().take(range.end - start + 1).read_to_end(&mut bytes);
                if range.start + bytes.len() as u64 > start {
                    return Ok(());
                }
                Err(dropped(read.err().unwrap_or(io::ErrorKind::UnexpectedEof.into())))
            })?;
        }
        bytes.truncate((range.end - range.start) as usize);
        match bytes.last_chunk::<TRAILER_BYTES>().filter(|_| range.end == self.length) {
            Some(trailer) if self.trailer.get_or_init(|| trailer.to_vec()) != trailer => Err(changed()),
            _ => Ok(bytes),
        }
    }
}

/// Tries again after a dropped connection.
fn persist<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for tried in 1..TRIES {
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => std::thread::sleep(PAUSE * tried),
            outcome => return outcome,
        }
    }
    attempt()
}

fn request(agent: &Agent, address: &Uri, range: Range<u64>) -> io::Result<Response<Body>> {
    let request = agent.get(address).header(header::RANGE, format!("bytes={}-{}", range.start, range.end - 1));
    let response = request.header(header::ACCEPT_ENCODING, "identity").call().map_err(|error| match error {
        ureq::Error::Io(error) if was_dropped(&error) => dropped(error),
        error => io::Error::other(format!("the request failed: {error}")),
    })?;
    let kind = match response.status() {
        StatusCode::OK | StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => return Ok(response),
        StatusCode::NOT_FOUND => io::ErrorKind::NotFound,
        status if status.is_server_error() => io::ErrorKind::ConnectionAborted,
        _ => io::ErrorKind::Other,
    };
    Err(io::Error::new(kind, format!("the server answers {}", response.status())))
}

/// Where the bytes of a partial response start, and the length of the file.
fn sent_range(response: &Response<Body>) -> Option<(u64, u64)> {
    let range =
        response.headers().get(header::CONTENT_RANGE).filter(|_| response.status() == StatusCode::PARTIAL_CONTENT)?;
    let (range, length) = range.to_str().ok()?.strip_prefix("bytes ")?.split_once('/')?;
    Some((range.split_once('-')?.0.parse().ok()?, length.parse().ok()?))
}

fn validator(response: &Response<Body>) -> Option<header::HeaderValue> {
    response.headers().get(header::ETAG).or(response.headers().get(header::LAST_MODIFIED)).cloned()
}

fn was_dropped(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

fn dropped(cause: io::Error) -> io::Error {
    io::Error::new(io::ErrorKind::ConnectionAborted, format!("the connection was lost ({cause}); try again"))
}

fn changed() -> io::Error {
    io::Error::other("the file changed on the server while it was read; try again")
}
