//! `plypack edit`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::choice::{self, Selection};
use super::console::{Console, counted, games};
use super::{compress, damage, record, signals};
use crate::archive::Options;
use crate::codec::Level;
use crate::error::Result;

/// Change tags, delete games or join small blocks, in place
#[derive(Args)]
#[command(
    group = ArgGroup::new("change").required(true).multiple(true).args(["set", "remove_tag", "rename", "classify", "delete", "repack", "level", "recovery"]),
    after_help = "Examples:
  plypack edit games.plp --where 'Player=Aldor,B' --set 'Player=Aldor, Bo' --dry-run
  plypack edit games.plp --rename names.csv --classify
  plypack edit games.plp --duplicates --delete --repack"
)]
pub struct Edit {
    /// The archive
    archive: PathBuf,
    #[command(flatten)]
    choice: Selection,
    /// Set a tag of the chosen games. Player is the side that a test of Player matched
    #[arg(long, value_name = "NAME=VALUE", value_parser = record::tag)]
    set: Vec<(String, String)>,
    /// Remove a tag from the chosen games
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    remove_tag: Vec<String>,
    /// Rename players on both sides, by a CSV file with the columns from and to
    #[arg(long, value_name = "FILE")]
    rename: Option<PathBuf>,
    /// Give the tags ECO and Opening to the chosen games that lack them
    #[arg(long)]
    classify: bool,
    /// Remove the chosen games
    #[arg(long)]
    delete: bool,
    /// Allow --delete to remove every game
    #[arg(short, long)]
    force: bool,
    /// Join small blocks
    #[arg(long)]
    repack: bool,
    /// Only say how many games would change
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// How hard to compress [default: the archive's own]
    #[arg(long, value_parser = compress::levels())]
    level: Option<Level>,
    /// The share of recovery data [default: the archive's own]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    recovery: Option<u8>,
}

impl Edit {
    pub fn run(self, console: &Console) -> Result<()> {
        let touches_games = self.delete
            || self.classify
            || self.rename.is_some()
            || !self.set.is_empty()
            || !self.remove_tag.is_empty();
        let edit = crate::files::Edit::default()
            .delete(self.delete)
            .force(self.force)
            .repack(self.repack)
            .classify(self.classify)
            .dry_run(self.dry_run);
        let edit = self.rename.iter().try_fold(edit, |edit, path| edit.rename_listed(path, self.choice.encoding))?;
        let edit = self.set.into_iter().fold(edit, |edit, (name, value)| edit.set(name, value));
        let edit = self.remove_tag.into_iter().fold(edit, crate::files::Edit::remove_tag);
        let options = self.level.into_iter().fold(Options::default().threads(console.threads), Options::level);
        let options = self.recovery.into_iter().fold(options, Options::recovery);
        let query = self.choice.query(console)?;
        let edited = crate::files::edit(&self.archive, &query, &edit, &options, signals::cancel())
            .map_err(|error| damage::explain(error, &self.archive))?;
        choice::warn(console, edited.warnings, &query);
        let would = if self.dry_run { "would be " } else { "" };
        let done = if self.delete { "deleted" } else { "changed" };
        let name = self.archive.display();
        if touches_games {
            console.say(format_args!("{name}: {} {would}{done}", games(edited.games)));
        }
        if self.repack || !touches_games {
            let [before, after] = edited.blocks.map(|blocks| counted(blocks, "block", "blocks"));
            console.say(format_args!("{name}: {before} {would}written as {after}"));
        }
        Ok(())
    }
}
