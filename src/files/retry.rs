//! Tries a request again until its server is back, and says that it waits.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::parallel::locked;
use crate::warning::{Warning, WarningKind};

/// How long a server may be away, unless `PLYPACK_PATIENCE` gives other seconds.
const PATIENCE: Duration = Duration::from_secs(180);
/// The most for the first request to an address, which may be mistyped.
pub(super) const AT_FIRST: Duration = Duration::from_secs(15);
/// The most for an index, which a search can do without.
pub(super) const FOR_INDEX: Duration = Duration::from_millis(1500);

/// The wait before the second try. Each further one is twice the last (exponential backoff), up to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A wait is not mentioned until it is this long.
const WORTH_TELLING: Duration = Duration::from_secs(1);

type Listener = dyn Fn(Option<&Warning>) -> Result<()> + Send + Sync;

static LISTENER: Mutex<Option<Arc<Listener>>> = Mutex::new(None);

pub(super) fn set_listener(listener: Arc<Listener>) {
    *locked(&LISTENER) = Some(listener);
}

/// A transient failure, which is worth another try, with the pause that the server asks for.
#[derive(Debug, thiserror::Error)]
#[error("{what}; try again")]
struct Passing {
    what: String,
    pause: Option<Duration>,
}

pub(super) fn passing(what: String, pause: Option<Duration>) -> io::Error {
    io::Error::other(Passing { what, pause })
}

pub(super) fn dropped(cause: io::Error) -> io::Error {
    passing(format!("the connection was lost ({cause})"), None)
}

pub(super) fn patience() -> Result<Duration> {
    let given = std::env::var("PLYPACK_PATIENCE").unwrap_or_default();
    let invalid = |_| Error::Invalid(format!("PLYPACK_PATIENCE is a whole number of seconds, not {given:?}"));
    if given.is_empty() { Ok(PATIENCE) } else { given.trim().parse().map(Duration::from_secs).map_err(invalid) }
}

/// Tries again after a transient failure, until `patience` has passed since the first one. `name` is for the warning.
pub(super) fn persist<T>(name: &Path, patience: Duration, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let listener = locked(&LISTENER).clone();
    let tell =
        |warning: Option<&Warning>| listener.iter().try_for_each(|listener| listener(warning)).map_err(io::Error::from);
    let mut first_failure = None;
    let mut own_pause = FIRST_PAUSE;
    let mut has_told = false;
    loop {
        let outcome = attempt();
        let Some(Passing { what, pause }) = outcome.as_ref().err().and_then(|error| error.get_ref()?.downcast_ref())
        else {
            return outcome;
        };
        let since = *first_failure.get_or_insert_with(Instant::now);
        let end = since.elapsed().saturating_add(pause.unwrap_or_default().max(own_pause));
        if end > patience {
            return outcome;
        } else if end > WORTH_TELLING && !std::mem::replace(&mut has_told, true) {
            tell(Some(&Warning::about(name, WarningKind::Waiting(what.clone(), patience.as_secs()))))?;
        }
        while let Some(rest) = end.checked_sub(since.elapsed()) {
            std::thread::sleep(rest.min(FIRST_PAUSE));
            tell(None)?;
        }
        own_pause = LONGEST_PAUSE.min(2 * own_pause);
    }
}
