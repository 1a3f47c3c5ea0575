//! Writes chosen games in any format.

mod book;
mod file_names;
mod format;
mod games;
mod groups;
mod order;
mod sorter;
mod stats;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use book::BookFormat;
use file_names::FileNames;
pub use format::Format;
use groups::Groups;
pub use order::Order;
pub use stats::Stats;
pub use tables::write_table;

use crate::archive::{Options, Summary};
use crate::error::{Error, Result};
use crate::files::{Cancel, Database, OutputFile};
use crate::query::{PlyFilter, Query};
use crate::table::{Per, Table};
use crate::values::Strip;

/// How to write games.
///
/// ```
/// use plypack::{Database, Export, Format, Query};
///
/// let (database, mut out) = (Database::default().pipe(&b"1. e4 {[%eval 0.3]} e5 *\n"[..], "typed"), Vec::new());
/// Export::new(Format::Epd).ply_filter("ply=2".parse()?).write(&database, &Query::default(), &mut out)?;
/// assert!(out.ends_with(b" b KQkq - sm e5; ce -30; c9 \"*\";\n"));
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
    unique_positions: bool,
    order: Option<Order>,
}

impl Export {
    /// An export in `format` with the default settings: whole games, or for a table the usual columns.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            strip: Vec::new(),
            options: Options::default(),
            per: None,
            fields: None,
            ply_filter: None,
            unique_positions: false,
            order: None,
        }
    }

    /// Leaves these kinds of annotation out of the games.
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

    /// Keeps only the first row of each position, in a table of plies.
    #[must_use]
    pub fn unique_positions(self, unique_positions: bool) -> Self {
        Self { unique_positions, ..self }
    }

    /// Sorts the games. What does not fit in 128 MiB waits in the system's folder for temporary files.
    #[must_use]
    pub fn sort(self, order: Order) -> Self {
        Self { order: Some(order), ..self }
    }

    /// Writes a file for each value of a column or a tag, and gives their names. The value takes the place of `{}` in `pattern`,
    /// changed so that it stays within its folder and no two values share a file. Missing folders are made.
    ///
    /// # Errors
    /// As for [`Self::save`]. If a file exists that is not to be replaced, none is written.
    pub fn split(
        &self,
        database: &Database,
        query: &Query,
        by: &str,
        pattern: &str,
        replace: bool,
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>> {
        if !pattern.contains("{}") {
            return Err(Error::Invalid(
                "the name of the outputs has {} where the value goes, like 'out/{}.pgn'".to_owned(),
            ));
        }
        let export = self.for_gathered(database)?;
        let inputs = database.files().collect::<Vec<_>>();
        let mut names = FileNames::default();
        let query = &self.for_duplicates(query);
        let by = by.parse()?;
        let groups = match (&self.order, query.unlimited()) {
            // The limit is for all games in their order, so they are sorted before they are split.
            (Some(order), (all, limit @ Some(_))) => {
                let first = Groups::new(database, &all, None, order)?.games(&[], limit);
                let groups = Groups::new(&first, &query.for_gathered(), Some(&by), order);
                database.keep(groups, first.take_warnings())?
            }
            (order, _) => Groups::new(database, query, Some(&by), &order.clone().unwrap_or_default())?,
        };
        let paths: Vec<PathBuf> =
            groups.all.values().map(|group| pattern.replace("{}", &names.add(group.value.as_deref())).into()).collect();
        for path in paths.iter().filter(|path| path.symlink_metadata().is_ok()) {
            crate::files::refuse_input(path, &inputs)?;
            (replace && !path.is_dir()).then_some(()).ok_or_else(|| Error::Exists.in_file(path))?;
        }
        for ((prefix, group), path) in groups.all.iter().zip(&paths) {
            path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| Error::from(error).in_file(path))?;
            // Starting threads takes longer than writing a few games.
            let threads = if group.bytes < crate::pgn::SHARE_BYTES { 1 } else { query.threads };
            let export = export.clone().options(export.options.clone().threads(threads));
            let games = groups.games(prefix, None);
            let mut file = OutputFile::from_inputs(path, replace, &inputs, cancel)?;
            export
                .write(&games, &query.for_gathered().threads(threads), &mut file)
                .and_then(|_| file.finish())
                .map_err(|error| error.in_file(path))?;
            database.keep((), games.take_warnings());
        }
        Ok(paths)
    }

    /// A copy of `query` that knows which annotations this export leaves out, so that they are no reason to keep a
    /// duplicate.
    pub(crate) fn for_duplicates(&self, query: &Query) -> Query {
        if self.format == Format::Uci {
            query.clone().without_annotations()
        } else {
            query.clone().stripping(&self.strip)
        }
    }

    /// The export to apply to games that have been read from `database` and sorted already. It does not sort again, and
    /// keeps the settings of `database` for an archive.
    fn for_gathered(&self, database: &Database) -> Result<Self> {
        self.table()?;
        Ok(Self { order: None, options: self.options.clone().keeping(database.settings()?)?, ..self.clone() })
    }

    /// The table that it writes, if it writes one. Fails if its settings do not go together.
    pub(crate) fn table(&self) -> Result<Option<Table>> {
        let invalid = |why: &str| Err(Error::Invalid(why.to_owned()));
        let chooses_plies = self.ply_filter.is_some() || self.unique_positions;
        let per = self.per.unwrap_or(if chooses_plies || self.format == Format::Epd { Per::Ply } else { Per::Game });
        let wants_table = self.fields.is_some() || per == Per::Ply || chooses_plies;
        let table = match (self.format, &self.fields) {
            (Format::Archive | Format::Pgn | Format::Uci, _) if wants_table => {
                return invalid(
                    "--fields, --per, --ply-filter and --unique-positions are for csv, parquet, jsonl and epd",
                );
            }
            (Format::Archive | Format::Pgn | Format::Uci | Format::Jsonl, _) if !wants_table => return Ok(None),
            _ if !self.strip.is_empty() => return invalid("--strip is not for a table"),
            (Format::Epd, None) if per == Per::Ply => Table::with_fields(per, tables::EPD_FIELDS)?,
            (Format::Epd, _) => return invalid("EPD has a line for each ply, and fields of its own"),
            (_, Some(fields)) => Table::with_fields(per, fields)?,
            (_, None) => Table::new(per),
        };
        let table = if self.unique_positions { table.unique_positions()? } else { table };
        self.ply_filter.clone().into_iter().try_fold(table, Table::filter).map(Some)
    }

    /// As [`Self::write`], to a file that appears only once it is whole.
    ///
    /// # Errors
    /// As for `write`, and as for [`OutputFile::from_inputs`].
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
        let query = &self.for_duplicates(query);
        if let Some(order) = &self.order {
            let export = self.for_gathered(database)?;
            let (all, limit) = query.unlimited();
            let games = Groups::new(database, &all, None, order)?.games(&[], limit);
            return database.keep(export.write(&games, &query.for_gathered(), out), games.take_warnings());
        }
        match self.table()? {
            Some(table) => {
                let table = table.encoding(query.encoding);
                // Text is written as soon as it is decoded, whereas Parquet is quicker with larger batches.
                let batches = |take: tables::Take| match self.format {
                    Format::Parquet => database.batches(query, &table, take),
                    _ => database.pages(query, &table, take),
                };
                tables::write(table.schema(), &batches, self.format, out)?;
            }
            None if self.format == Format::Archive => {
                return database.compress(query, &self.strip, out, &self.options).map(Some);
            }
            None => games::write(database, query, self.format, &self.strip, out)?,
        }
        Ok(None)
    }
}
