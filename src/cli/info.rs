//! `plypack info`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::{self, Console, counted};
use super::{damage, files, output};
use crate::container::Archive;
use crate::error::Result;
use crate::files::Source;
use clap::Args;
use indicatif::HumanCount;
use serde_json::{Map, Value, json};

/// How many of the costliest tags the table lists.
const LISTED_TAGS: usize = 8;

/// Show what an archive holds and where its bytes go
#[derive(Args)]
#[command(after_help = "Example:\n  plypack info games.pgn.plp --json")]
pub struct Info {
    /// The archive, or its address
    #[arg(default_value = "-", hide_default_value = true)]
    archive: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn read<T>(archive: &Path, console: &Console, ask: impl FnOnce(&Archive) -> Result<T>) -> Result<T> {
    let source = Source::new(archive);
    let info = source.archive().and_then(|(archive, warnings)| {
        warnings.iter().for_each(|warning| console.warn(warning));
        ask(&archive)
    });
    info.map_err(|error| damage::explain_in(error, &source))
}

/// One line, for `plypack -l`.
pub fn list(archive: &Path, console: &Console) -> Result<()> {
    let (summary, level) = read(archive, console, |opened| match crate::error::address(archive) {
        Some(_) => opened.outline(),
        None => opened.info().map(|info| (info.summary, info.level)),
    })?;
    let name = console::harmless(files::name(archive).display());
    Ok(writeln!(output::stdout(), "{name}: {}, level {}", console::describe(&summary), level.name())?)
}

impl Info {
    pub fn run(self, console: &Console) -> Result<()> {
        let info = read(&self.archive, console, Archive::info)?;
        let summary = &info.summary;
        let sizes = info.sizes;
        let out = &mut output::stdout();
        let parts = [
            ("moves", sizes.moves),
            ("tags", sizes.tags),
            ("numbers", sizes.numbers),
            ("comments", sizes.comments),
            ("layout", sizes.layout),
            ("raw", sizes.raw),
            ("recovery", sizes.recovery),
            ("container", sizes.container),
        ];
        let tags = info.tags.iter().map(|(name, bytes)| (String::from_utf8_lossy(name).into_owned(), *bytes));
        if self.json {
            let object = json!({
                "format_version": info.format_version, "games": summary.games, "plies": summary.plies, "blocks": info.blocks,
                "pgn_bytes": summary.pgn_bytes, "archive_bytes": summary.archive_bytes, "unread_games": summary.unread_games,
                "level": info.level.name(), "recovery_percent": info.recovery_percent,
                "bytes": Value::from_iter(parts), "tag_bytes": tags.map(|(name, bytes)| (name, bytes.into())).collect::<Map<_, _>>(),
            });
            return Ok(write!(out, "{}", crate::json::line(&object))?);
        }
        writeln!(out, "{}", console::describe(summary))?;
        let plies = counted(summary.plies, "ply", "plies");
        let blocks = counted(info.blocks, "block", "blocks");
        writeln!(out, "{plies}, {blocks}, level {}, format {}", info.level.name(), info.format_version)?;
        if summary.unread_games > 0 {
            writeln!(out, "{} partly kept as text", console::games(summary.unread_games))?;
        }
        writeln!(out, "\n{:<36}{:>14}{:>8}{:>15}", "", "bytes", "share", "bits per game")?;
        let mut row = |name: &str, bytes: u64| {
            let share = bytes as f64 * 100.0 / summary.archive_bytes as f64;
            let bits = bytes as f64 * 8.0 / summary.games.max(1) as f64;
            writeln!(
                out,
                "{:<36.36}{:>14}{share:>7.1}%{bits:>15.1}",
                console::harmless(name),
                HumanCount(bytes).to_string()
            )
        };
        for (name, bytes) in parts {
            row(name, bytes)?;
            tags.clone()
                .take(if name == "tags" { LISTED_TAGS } else { 0 })
                .try_for_each(|(tag, bytes)| row(&format!("  {tag}"), bytes))?;
        }
        Ok(())
    }
}
