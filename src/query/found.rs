//! A chosen game that owns its data, unlike a `Row`, which borrows it.

use crate::game::{Game, GameNumber};
use crate::values::{Column, Row, Value};

/// A game that a query chose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// Its place in the archive.
    pub number: GameNumber,
    /// The game.
    pub game: Game,
    /// Its original text up to the next game, if [`Query::with_text`](crate::Query::with_text) asked for it.
    pub text: Option<Vec<u8>>,
}

impl Found {
    pub(crate) fn blank() -> Self {
        Self { number: GameNumber::FIRST, game: Game::default(), text: None }
    }

    /// Overwrites this with a copy of `row`, reusing its allocations.
    pub(crate) fn set(&mut self, row: &Row) -> &mut Self {
        row.game.copy_to(&mut self.game);
        self.number = row.number.unwrap_or(GameNumber::FIRST);
        self.text = row.text.map(|text| {
            let mut own = self.text.take().unwrap_or_default();
            text.clone_into(&mut own);
            own
        });
        self
    }

    pub(crate) fn row(&self) -> Row<'_> {
        Row::new(self.game.lend(), Some(self.number), self.text.as_deref())
    }
}

/// A column's value for a game.
pub(crate) fn value<'a>(column: Column, row: &Row<'a>) -> Option<Value<'a>> {
    match column {
        Column::Token => Game::from(row.game).to_token().ok().map(|token| Value::Text(token.into())),
        _ => column.value(row),
    }
}
