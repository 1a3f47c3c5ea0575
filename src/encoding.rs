//! The encoding of games' text, which PGN does not state.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// How the bytes of tags and comments become text. The default is UTF-8. It parses from a label of
/// the web's Encoding Standard, such as `latin1` or `windows-1251`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let known =
            encoding_rs::Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible());
        known.map(Self).ok_or_else(|| {
            Error::Invalid(
                "no encoding of PGN has this name; try utf-8, latin1, windows-1250 or windows-1251".to_owned(),
            )
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.name())
    }
}

impl Encoding {
    /// Encodes text. It fails if the encoding lacks one of its characters.
    pub(crate) fn encode(self, text: &str) -> Result<Vec<u8>> {
        let (bytes, _, has_misfit) = self.0.encode(text);
        (!has_misfit)
            .then(|| bytes.into_owned())
            .ok_or_else(|| Error::Invalid(format!("{text:?} cannot be written in {self}")))
    }

    /// Decodes a whole file, whose byte order mark overrules this encoding. `None` if some bytes are invalid.
    #[cfg(feature = "export")]
    pub(crate) fn decode_file(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        let (text, _, has_misfit) = self.0.decode(bytes);
        (!has_misfit).then_some(text)
    }

    /// Decodes bytes to text. Also says whether some of them were invalid in this encoding and became U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        self.0.decode_without_bom_handling(bytes)
    }
}
