//! Writes chosen games in any format.

mod format;
mod games;
mod tables;

use std::io::Write;
use std::path::Path;

pub use format::Format;

use crate::{Cancel, Database, Error, Options, OutputFile, Per, PlyFilter, Query, Result, Strip, Summary, Table};

/// How to write games.
///
/// ```
/// use plypack::{Database, Export, Format, Query};
///
/// let (database, mut out) = (Database::default().pipe(&b"1. e4 {[%eval 0.3]} e5 *\n"[..], "typed"), Vec::new());
/// Export::new(Format::Epd).ply_filter("ply=2".parse()?).write(&database, &Query::default(), &mut out)?;
/// assert!(out.ends_with(b" b KQkq - sm e5; ce -30;\n"));
/// # Ok::<(), plypack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export {
    format: Format,
    strip: Vec<Strip>,
    options: Options,
    per: Option<Per>,
    fields: Option<Vec<String>>,
    ply_filter: Option<PlyFilter>,
}

impl Export {
    /// With all of each game, or with the usual columns of a table of games.
    pub fn new(format: Format) -> Self {
        Self { format, strip: Vec::new(), options: Options::default(), per: None, fields: None, ply_filter: None }
    }

    /// Leaves these out of the games.
    #[must_use]
    pub fn strip(self, strip: &[Strip]) -> Self {
        Self { strip: strip.to_vec(), ..self }
    }

    /// Sets how an archive is compressed.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Sets what a row of a table is.
    #[must_use]
    pub fn per(self, per: Per) -> Self {
        Self { per: Some(per), ..self }
    }

    /// Sets the columns of a table, as for [`Table::with_fields`].
    #[must_use]
    pub fn fields(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { fields: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Chooses the rows of a table of plies.
    #[must_use]
    pub fn ply_filter(self, filter: PlyFilter) -> Self {
        Self { ply_filter: Some(filter), ..self }
    }

    /// The table that it writes, if it writes one. Fails if its settings do not go together.
    pub(crate) fn table(&self) -> Result<Option<Table>> {
        let invalid = |why: &str| Err(Error::Invalid(why.to_owned()));
        let per = self.per.unwrap_or(if self.ply_filter.is_some() || self.format == Format::Epd {
            Per::Ply
        } else {
            Per::Game
        });
        let wants_table = self.fields.is_some() || per == Per::Ply || self.ply_filter.is_some();
        let table = match (self.format, &self.fields) {
            (Format::Archive | Format::Pgn | Format::Uci, _) if wants_table => {
                return invalid("--fields, --per and --ply-filter are for csv, parquet, jsonl and epd");
            }
            (Format::Archive | Format::Pgn | Format::Uci | Format::Jsonl, _) if !wants_table => return Ok(None),
            _ if !self.strip.is_empty() => return invalid("--strip is not for a table"),
            (Format::Epd, None) if per == Per::Ply => Table::with_fields(per, tables::EPD_FIELDS)?,
            (Format::Epd, _) => return invalid("EPD has a line for each ply, and fields of its own"),
            (_, Some(fields)) => Table::with_fields(per, fields)?,
            (_, None) => Table::new(per),
        };
        self.ply_filter.clone().into_iter().try_fold(table, Table::filter).map(Some)
    }

    /// As [`Self::write`], to a file that appears only once it is whole.
    ///
    /// # Errors
    /// The same, and as for [`OutputFile::from_inputs`].
    pub fn save(
        &self,
        database: &Database,
        query: &Query,
        path: &Path,
        replace: bool,
        cancel: &Cancel,
    ) -> Result<Option<Summary>> {
        let mut file = OutputFile::from_inputs(path, replace, &database.files().collect::<Vec<_>>(), cancel)?;
        let summary = self.write(database, query, &mut file)?;
        file.finish().map(|()| summary).map_err(|error| error.in_file(path))
    }

    /// Writes the chosen games. For an archive, gives what it holds.
    ///
    /// # Errors
    /// [`Error::Invalid`] if its settings do not go together, and as for [`Database::compress`].
    pub fn write(&self, database: &Database, query: &Query, out: &mut dyn Write) -> Result<Option<Summary>> {
        match self.table()? {
            Some(table) => tables::write(database, query, &table.encoding(query.encoding), self.format, out)?,
            None if self.format == Format::Archive => {
                return database.compress(query, &self.strip, out, &self.options).map(Some);
            }
            None => games::write(database, query, self.format, &self.strip, out)?,
        }
        Ok(None)
    }
}
