//! The flags that choose games, and the sources that `cat`, `tree` and `stats` choose them from.

use std::path::PathBuf;

use super::console::{Console, counted};
use super::{damage, files, lists};
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::files::{Database, Source};
use crate::query::{
    Condition, Filter, GameRanges, MaterialPattern, MovesPattern, PiecePattern, PositionPattern, Query, Shard,
};
use crate::warning::Warning;
use clap::Args;

#[derive(Args)]
pub struct Search {
    /// Archives or PGN, also compressed, in a zip or at an address [default: standard input]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    pub choice: Selection,
}

#[derive(Args)]
pub struct Selection {
    /// Game numbers, from 1, or @FILE for a file of them
    #[arg(long, value_name = "7,10-20,500-", value_parser = games)]
    games: Option<GameRanges>,
    /// TAG=VALUE or column=VALUE, or with != < <= > >= ~ (contains) or !~. Player is White or Black. All must hold
    #[arg(long = "where", value_name = "TEST")]
    conditions: Vec<Condition>,
    /// Tests joined by and, or, not and parentheses; moves(…), position(…), material(…), pattern(…), has(NAME), any(PLY TESTS) and either(…) are tests too
    #[arg(long, value_name = "EXPR")]
    filter: Vec<String>,
    /// Games whose tag or column has any of the values in a file, one a line
    #[arg(long, value_name = "NAME=FILE")]
    among: Vec<String>,
    /// Games whose mainline begins so
    #[arg(long, value_name = "1. e4 c5")]
    pub moves: Option<MovesPattern>,
    /// Games whose mainline reaches this position, in as many fields as are given
    #[arg(long, value_name = "FEN")]
    pub position: Option<PositionPattern>,
    /// Games that reach exactly this material; * allows any number of the piece before it
    #[arg(long, value_name = "KRP*vKRP*")]
    material: Option<MaterialPattern>,
    /// Games that reach at least these pieces on these squares
    #[arg(long, value_name = "BOARD")]
    pattern: Option<PiecePattern>,
    /// Look for positions, material and patterns in variations too, and count them in a tree
    #[arg(long)]
    variations: bool,
    /// About this share of the games, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sample: Option<f64>,
    /// The same seed gives the same sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
    /// One of several parts of all games
    #[arg(long, value_name = "3/16")]
    shard: Option<Shard>,
    /// Leave out duplicates, but never a comment or variation that no other copy has
    #[arg(long)]
    unique: bool,
    /// Only the games that --unique would leave out
    #[arg(long, conflicts_with = "unique")]
    duplicates: bool,
    /// Only the first so many, after any sorting
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
    /// The encoding of the games' text, for tests and for output other than PGN, such as latin1 or windows-1251
    #[arg(long, value_name = "LABEL", default_value = "utf-8")]
    pub encoding: Encoding,
}

fn games(text: &str) -> Result<GameRanges> {
    let Some(path) = text.strip_prefix('@') else { return text.parse() };
    match std::fs::read_to_string(path)? {
        listed if listed.trim().is_empty() => Ok(GameRanges::from_iter([])),
        listed => listed.parse(),
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a share is from 0 to 1, like 0.1")
}

impl Selection {
    pub fn query(&self, console: &Console) -> Result<Query> {
        let mut query = Query::default().threads(console.threads).unique(self.unique).variations(self.variations);
        let encoding = self.encoding;
        query = if self.duplicates { query.duplicates() } else { query };
        query = self.games.clone().into_iter().fold(query, Query::games);
        query = self.shard.into_iter().fold(query, Query::shard);
        query = self.limit.into_iter().fold(query, Query::limit);
        query = self.sample.into_iter().fold(query, |query, share| query.sample(share, self.seed));
        let filters: Vec<Filter> = self
            .among
            .iter()
            .map(|list| lists::among(list, encoding))
            .chain(self.filter.iter().map(|text| text.parse()))
            .collect::<Result<_>>()?;
        let boards = [
            self.moves.clone().map(MovesPattern::into_test).transpose()?,
            self.position.clone().map(Filter::from),
            self.material.clone().map(Filter::from),
            self.pattern.clone().map(Filter::from),
        ];
        let tests =
            self.conditions.iter().cloned().map(Filter::from).chain(filters).chain(boards.into_iter().flatten());
        Ok(tests.fold(query, Query::filter).encoding(encoding))
    }
}

/// Tells of what was odd in a search.
pub fn warn(console: &Console, warnings: Vec<Warning>, query: &Query) {
    for warning in warnings.into_iter().chain(query.conditions().iter().flat_map(Condition::warnings)) {
        let hint =
            if warning.is_about_encoding() { "; name it with --encoding, such as --encoding latin1" } else { "" };
        console.warn(format_args!("{warning}{hint}"));
    }
}

impl Search {
    pub fn sources(&self) -> Vec<PathBuf> {
        files::or_standard(&self.sources)
    }

    /// Runs `job`, and then tells of what was odd. If an archive turns out damaged, the error says how badly.
    pub fn run(&self, console: &Console, job: impl FnOnce(&Database, Query) -> Result<()>) -> Result<()> {
        let query = self.choice.query(console)?;
        let mut database = Database::default();
        for source in self.sources().iter().map(Source::new) {
            source.length()?;
            // A shard takes two passes.
            database = database.source(if self.choice.shard.is_some() { source.repeatable()? } else { source });
        }
        let done = job(&database, query.clone());
        warn(console, database.take_warnings(), &query);
        if self.choice.unique && done.is_ok() {
            console
                .say(format_args!("{} left out", counted(database.take_duplicate_count(), "duplicate", "duplicates")));
        }
        done.map_err(|error| match &error {
            Error::File { path, .. } => {
                let path = path.clone();
                damage::explain(error, &path)
            }
            _ => error,
        })
    }
}
