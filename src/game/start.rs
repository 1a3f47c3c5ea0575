//! Where a game starts, and under which rules.

use shakmaty::Position;
use shakmaty::variant::VariantPosition;

use super::{Cause, Game};

#[derive(Clone, Debug, Default)]
pub(crate) enum Start {
    #[default]
    Usual,
    Own(Box<VariantPosition>),
    Unreadable(Cause),
}

impl Start {
    pub(crate) fn new(position: Result<VariantPosition, Cause>) -> Self {
        position.map_or_else(Self::Unreadable, |position| Self::Own(Box::new(position)))
    }
}

impl Game {
    pub(crate) fn start(&self) -> Result<VariantPosition, Cause> {
        match &self.start {
            Start::Usual => Ok(VariantPosition::default()),
            Start::Own(position) => Ok(*position.clone()),
            Start::Unreadable(cause) => Err(*cause),
        }
    }

    /// Works out the start from the tags, as a reader of PGN does today.
    pub(crate) fn read_start(&mut self) {
        self.start = self.tagged_start();
    }

    /// The plies that the start position's move number implies were played before it.
    pub(crate) fn first_ply(&self) -> u32 {
        let Start::Own(start) = &self.start else { return 0 };
        super::v1::start::first_ply(start.fullmoves().get(), start.turn())
    }
}
