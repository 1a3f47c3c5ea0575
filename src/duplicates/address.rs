//! The web addresses in tags, and which of them stand for one game.

/// Words in a path that show it to lead to many games.
const COLLECTIONS: [&[u8]; 9] =
    [b"tourn", b"turn", b"tnr", b"event", b"broadcast", b"swiss", b"arena", b"study", b"round"];

/// Pages of Lichess whose names are as long as a game's ID.
const PAGES: [&[u8]; 8] =
    [b"analysis", b"training", b"practice", b"streamer", b"insights", b"timeline", b"features", b"openings"];

/// If `value` is a URL with a path, returns it without its scheme and `www.`.
pub(super) fn with_path(value: &[u8]) -> Option<&[u8]> {
    let rest = [&b"https://"[..], b"http://", b""].iter().find_map(|scheme| value.strip_prefix(*scheme))?;
    let rest = rest.strip_prefix(b"www.").unwrap_or(rest);
    let (host, path) = rest.split_at(rest.iter().position(|&byte| byte == b'/')?);
    (host.contains(&b'.') && !host.contains(&b' ') && path.len() > 1).then_some(rest)
}

/// The URL in a tag's value, if its form shows that it identifies a single game. A tournament's URL does not, since
/// games of different players share it.
pub(super) fn of_one_game<'a>(tag: &str, value: &'a [u8]) -> Option<&'a [u8]> {
    let address = with_path(value)?;
    let small = address.to_ascii_lowercase();
    let parts: Vec<&[u8]> = small.split(|byte| b"/?=".contains(byte)).filter(|part| !part.is_empty()).collect();
    let [host, folders @ .., last] = parts.as_slice() else { return None };
    let is_lichess_id = |part: &[u8]| matches!(part.len(), 8 | 12) && part.iter().all(u8::is_ascii_alphanumeric);
    let is_collection = parts[1..].iter().any(|part| COLLECTIONS.iter().any(|word| part.starts_with(word)));
    let ends_with_year = matches!(last, [.., b'1', b'9', _, _] | [.., b'2', b'0', _, _]);
    let is_of_one_game = match folders {
        // A chapter of a study, or a game of a broadcast, has an ID of its own after that of the collection.
        [_, .., collection] if host.starts_with(b"lichess.") => is_lichess_id(collection) && is_lichess_id(last),
        [] if host.starts_with(b"lichess.") => is_lichess_id(last) && !PAGES.contains(last),
        _ if is_collection => false,
        _ if tag != "Site" || folders.iter().any(|folder| *folder == b"game") => {
            parts[1..].iter().any(|part| part.iter().any(u8::is_ascii_digit))
        }
        _ => last.iter().all(u8::is_ascii_alphanumeric) && last.iter().any(u8::is_ascii_digit) && !ends_with_year,
    };
    is_of_one_game.then_some(address)
}
