//! The games that the package's `select` has chosen, as a query.

use plypack::{
    Encoding, Filter, GameRanges, MaterialPattern, MovesPattern, PiecePattern, PositionPattern, Query, Result,
};
use pyo3::prelude::*;

/// The attributes of the package's `Choice`.
#[derive(FromPyObject, Clone)]
pub struct Selection {
    /// Each test's kind, and its text.
    tests: Vec<(String, String)>,
    /// Names, each with the values that it may have.
    among: Vec<(String, Vec<String>)>,
    variations: bool,
    games: Vec<String>,
    sample: Option<(f64, u64)>,
    splits: Vec<(f64, u64, bool)>,

    unique: bool,
    /// Numbers to leave out, as `games` lists them.
    without: Option<String>,
    limit: Option<u64>,
    pub threads: usize,
    encoding: String,
}

impl Selection {
    pub fn query(&self) -> Result<(Query, Encoding)> {
        let mut query = Query::default().threads(self.threads).unique(self.unique).variations(self.variations);
        let encoding = self.encoding.parse::<Encoding>()?;
        for (kind, text) in &self.tests {
            query = query.filter(match kind.as_str() {
                "moves" => text.parse::<MovesPattern>()?.into_test()?,
                "position" => text.parse::<PositionPattern>()?.into(),
                "material" => text.parse::<MaterialPattern>()?.into(),
                "pattern" => text.parse::<PiecePattern>()?.into(),
                _ => text.parse::<Filter>()?,
            });
        }
        for (name, values) in &self.among {
            query = query.filter(Filter::among(name, values)?);
        }
        for games in &self.games {
            query = query.games(if games.is_empty() { GameRanges::from_iter([]) } else { games.parse()? });
        }

        query = self.without.as_deref().map(str::parse).transpose()?.iter().fold(query, Query::without);
        query = self.sample.into_iter().fold(query, |query, (share, seed)| query.sample(share, seed));
        query = self.splits.iter().fold(query, |query, &(share, seed, is_first)| query.split(share, seed, is_first));
        query = self.limit.into_iter().fold(query, Query::limit);
        Ok((query.encoding(encoding), encoding))
    }
}
