//! How to compress.

use crate::codec::Level;
use crate::container::Settings;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::input::Unpacking;
use crate::warning::Warning;

/// How to compress. The default is [`Level::Default`] on all cores, without recovery data.
#[derive(Clone, Debug)]
pub struct Options {
    level: Option<Level>,
    recovery_percent: Option<u8>,
    pub(crate) threads: usize,
    pub(super) strict: bool,
    pub(super) raw: bool,
    pub(super) keep_partial: bool,
    pub(super) check: bool,
    pub(crate) unique: bool,
    pub(crate) encoding: Encoding,
    /// Whether the input is wanted for its games, not its bytes: UTF-16 is then read, and input without games refused.
    pub(crate) only_games: bool,
    /// An upper limit on the bytes of text in a block. The level's own block size applies if it is smaller.
    pub(crate) block_bytes: usize,
    /// The size in bytes of the chunks that the input is cut into.
    pub(crate) chunk_bytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: None,
            recovery_percent: None,
            threads: 0,
            strict: false,
            raw: false,
            keep_partial: false,
            check: true,
            unique: false,
            encoding: Encoding::default(),
            only_games: false,
            block_bytes: usize::MAX,
            chunk_bytes: crate::pgn::SHARE_BYTES,
        }
    }
}

impl Options {
    /// Sets the level. Without this, an archive that is repacked or added to keeps its own.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Adds recovery data of this share, at most 100. Without this, an archive keeps its own.
    #[must_use]
    pub fn recovery(self, percent: u8) -> Self {
        Self { recovery_percent: Some(percent.min(100)), ..self }
    }

    /// Sets the number of threads, which never changes the output. 0 is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Makes every [`Warning`](crate::Warning) an error.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Stores the input's own bytes, even if they are compressed.
    #[must_use]
    pub fn raw(self, raw: bool) -> Self {
        Self { raw, ..self }
    }

    /// Keeps what compressed input holds before it is cut off or damaged, with a warning.
    #[must_use]
    pub fn keep_partial(self, keep_partial: bool) -> Self {
        Self { keep_partial, ..self }
    }

    /// Sets whether each block is decoded again and compared with its input before it is written,
    /// as it is by default. A game that does not come back is stored as text, with a warning.
    #[must_use]
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }

    /// Leaves out [duplicates](crate::Query::unique) of earlier games, also of those that an archive
    /// has before an [`append`](crate::append). A [`Compressor`](crate::Compressor) keeps all.
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Sets the encoding of the names that tell duplicates apart.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub(super) fn unpacking(&self) -> Unpacking {
        match (self.raw, self.only_games) {
            (true, _) => Unpacking::Raw,
            (false, true) => Unpacking::Games,
            (false, false) => Unpacking::Exact,
        }
    }

    pub(super) fn heed(&self, warnings: &[Warning]) -> Result<()> {
        let refusal = |warning| {
            Err(Error::Refused(format!("{warning}\nnothing is stored, since every warning is to count as an error")))
        };
        warnings.first().filter(|_| self.strict).map_or(Ok(()), refusal)
    }

    pub(crate) fn block_bytes(&self) -> usize {
        self.block_bytes.min(self.level.unwrap_or_default().block_bytes())
    }

    /// Takes the level and the share of recovery data from `kept`, an existing archive's settings, unless they are set
    /// here.
    pub(crate) fn keeping(self, kept: Option<Settings>) -> Result<Self> {
        let level = self.level.or(kept.map(Settings::level).transpose()?);
        Ok(Self { level, recovery_percent: self.recovery_percent.or(kept.map(|kept| kept.recovery_percent)), ..self })
    }

    pub(crate) fn settings(&self) -> Settings {
        self.level.unwrap_or_default().settings(self.recovery_percent.unwrap_or(0))
    }
}
