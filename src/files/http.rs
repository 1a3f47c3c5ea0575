//! Requests to a web server: redirects, proxies and passwords.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use base64::Engine;
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use super::retry::{dropped, passing};
use crate::error::{Error, Result};
use crate::parallel::locked;

/// How long a server may be silent.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 20;

/// Makes the requests for one file. Each starts at the original address, since the target of a redirect may be signed
/// for one range or for a few minutes only.
pub(super) struct Client {
    /// The pool of connections, and the process that they belong to.
    agent: Mutex<(Agent, u32)>,
    /// Until the server has answered, a failure to reach it is taken for a wrong address.
    has_answered: AtomicBool,
    /// The address as it was given.
    name: PathBuf,
    /// The file's URL without the user and password, which are in `authorization`.
    address: Uri,
    authorization: Option<String>,
}

impl Client {
    pub(super) fn new(address: &str) -> Result<Self> {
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
            .max_redirects(0)
            .user_agent(concat!("plypack/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(LONGEST_SILENCE))
            .timeout_per_read(Some(LONGEST_SILENCE));
        let name = PathBuf::from(address);
        let invalid = || Error::Invalid("this is no address; write any / ? # or blank in a password with %".to_owned());
        let has_sound_port = |given: &Uri| given.port().is_some() || given.host() == Some(host_and_port(given));
        let given = parse(address).filter(has_sound_port).ok_or_else(invalid)?;
        let user = given.authority().and_then(|authority| Some(authority.as_str().rsplit_once('@')?.0));
        let authorization = user.map(|user| {
            let pair = percent_encoding::percent_decode_str(user).chain((!user.contains(':')).then_some(b':'));
            format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(pair.collect::<Vec<u8>>()))
        });
        let address =
            given.path_and_query().and_then(|path| resolve(&given, &format!("//{}{path}", host_and_port(&given))));
        let address = address.ok_or_else(invalid)?;
        let agent = Mutex::new((config.build().into(), std::process::id()));
        Ok(Self { agent, has_answered: AtomicBool::new(false), name, address, authorization })
    }

    pub(super) fn name(&self) -> &Path {
        &self.name
    }

    /// A forked process gets a pool of its own, since it would share its parent's sockets.
    fn agent(&self) -> Agent {
        let (agent, process) = &mut *locked(&self.agent);
        if std::mem::replace(process, std::process::id()) != std::process::id() {
            // Another thread of the parent may have held the old pool's lock, so that pool is not touched again.
            std::mem::forget(std::mem::replace(agent, agent.config().clone().into()));
        }
        agent.clone()
    }

    /// Asks for a range, or for the whole file. The status of the answer is 200, 206 or 416.
    pub(super) fn get(&self, range: Option<&Range<u64>>) -> io::Result<Response<Body>> {
        let mut address = self.address.clone();
        for _ in 0..MOST_REDIRECTS {
            let mut request = self.agent().get(&address).header(header::ACCEPT_ENCODING, "identity");
            if let Some(range) = range {
                request = request.header(header::RANGE, format!("bytes={}-{}", range.start, range.end - 1));
            }
            let is_own = (address.scheme(), address.authority()) == (self.address.scheme(), self.address.authority());
            if let Some(authorization) = self.authorization.as_ref().filter(|_| is_own) {
                request = request.header(header::AUTHORIZATION, authorization);
            }
            let response = request.config().proxy(proxy_for(&address)?).build().call();
            let response = response.map_err(|error| failure(error, self.has_answered.load(Ordering::Relaxed)))?;
            self.has_answered.store(true, Ordering::Relaxed);
            let location = response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection());
            let Some(location) = location else { return accepted(response) };
            let target = resolve(&address, &String::from_utf8_lossy(location.as_bytes()));
            address = target.ok_or_else(|| io::Error::other("the server redirects to what is no address"))?;
        }
        Err(io::Error::other(format!("the server redirects more than {MOST_REDIRECTS} times")))
    }
}

/// Parses a URL, after percent-encoding blanks, control characters and letters beyond ASCII as browsers do.
fn parse(address: &str) -> Option<Uri> {
    const ESCAPED: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b' ');
    percent_encoding::utf8_percent_encode(address, ESCAPED).to_string().parse().ok()
}

fn host_and_port(address: &Uri) -> &str {
    address.authority().and_then(|authority| authority.as_str().rsplit('@').next()).unwrap_or_default()
}

/// Where a reference leads from `base` (RFC 3986, section 5.2).
fn resolve(base: &Uri, reference: &str) -> Option<Uri> {
    let scheme = base.scheme_str()?;
    let host = host_and_port(base);
    let target = parse(&match reference.as_bytes() {
        [b'/', b'/', ..] => format!("{scheme}:{reference}"),
        [b'/', ..] => format!("{scheme}://{host}{reference}"),
        [b'?', ..] => format!("{scheme}://{host}{}{reference}", base.path()),
        _ if crate::error::address(reference.as_ref()).is_some() => reference.to_owned(),
        _ => format!("{scheme}://{host}{}/{reference}", base.path().rsplit_once('/')?.0),
    })?;
    let query = target.query().map(|query| format!("?{query}")).unwrap_or_default();
    parse(&format!("{}://{}{}{query}", target.scheme_str()?, target.authority()?, without_dots(target.path())))
}

/// A path without its segments `.` and `..` (RFC 3986, section 5.2.4).
fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => _ = kept.pop(),
            _ => kept.push(segment),
        }
    }
    kept.extend((path.ends_with("/.") || path.ends_with("/..")).then_some(""));
    format!("/{}", kept.join("/"))
}

/// The proxy that the environment names for this scheme, as curl reads it.
fn proxy_for(address: &Uri) -> io::Result<Option<Proxy>> {
    let own = format!("{}_proxy", address.scheme_str().unwrap_or_default());
    let names = [own.to_ascii_lowercase(), own.to_ascii_uppercase(), "all_proxy".to_owned(), "ALL_PROXY".to_owned()];
    let named = names.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    // Only a proxy from the environment knows the exceptions in NO_PROXY.
    let named = named.filter(|_| Proxy::try_from_env().is_none_or(|any| !any.is_no_proxy(address)));
    named
        .map(|proxy| Proxy::new(&proxy).map_err(|_| io::Error::other("the proxy in the environment is no address")))
        .transpose()
}

fn failure(error: ureq::Error, has_answered: bool) -> io::Error {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
    match error {
        ureq::Error::Timeout(_) => dropped(TimedOut.into()),
        ureq::Error::Io(error)
            if matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof) =>
        {
            dropped(error)
        }
        // A server that restarts refuses connections, and without a network its name is not found.
        ureq::Error::Io(_) | ureq::Error::HostNotFound | ureq::Error::ConnectionFailed if has_answered => {
            passing(format!("the server cannot be reached ({error})"), None)
        }
        // The error's own message would hold the whole address, which may have secrets in it.
        ureq::Error::BadUri(_) => io::Error::other("the request failed: the address is malformed"),
        error => io::Error::other(format!("the request failed: {error}")),
    }
}

fn accepted(response: Response<Body>) -> io::Result<Response<Body>> {
    let status = response.status();
    let what = format!("the server answers {}", response.status());
    match status {
        StatusCode::OK | StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => Ok(response),
        StatusCode::NOT_FOUND => Err(io::Error::new(io::ErrorKind::NotFound, what)),
        _ if status.is_server_error()
            || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT) =>
        {
            let pause = retry_after(&response);
            let asked =
                pause.map(|pause| format!(", and asks to wait {} seconds", pause.as_secs())).unwrap_or_default();
            Err(passing(what + &asked, pause))
        }
        _ => Err(io::Error::other(what)),
    }
}

/// The pause that a `Retry-After` header asks for, which it gives in seconds or as a date (RFC 9110, section 10.2.3).
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    let until = || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    value.parse().ok().map(Duration::from_secs).or_else(until)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_lead_where_rfc_3986_says() {
        let base = parse("http://a/b/c/d;p?q").unwrap();
        for (reference, target) in [
            ("g", "http://a/b/c/g"),
            ("./g/", "http://a/b/c/g/"),
            ("?y", "http://a/b/c/d;p?y"),
            ("..", "http://a/b/"),
            ("../g", "http://a/b/g"),
            ("../../../g", "http://a/g"),
            ("/./g", "http://a/g"),
            ("g..", "http://a/b/c/g.."),
            ("g?y/../x", "http://a/b/c/g?y/../x"),
            ("//h/i/../j", "http://h/j"),
        ] {
            assert_eq!(resolve(&base, reference).unwrap().to_string(), target);
        }
    }
}
