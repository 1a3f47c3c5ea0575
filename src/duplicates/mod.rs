//! Finds duplicates: games with the same rules, start and mainline that no tag tells apart. `docs/database.md` gives
//! the rule.

mod address;
mod crowd;
mod name;
mod notes;
mod omitted;
mod seen;
mod signature;
#[cfg(test)]
mod tests;

pub(crate) use name::Name;
pub(crate) use omitted::Omitted;
pub(crate) use seen::Seen;
pub(crate) use signature::{Key, Signature, mainline_key};
