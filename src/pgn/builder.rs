//! Puts a game together from its tokens, whichever reader found them.

use shakmaty::Move;
use shakmaty::variant::VariantPosition;

use crate::game::{AnnotationKind, Cause, Cursor, Game, Ply};

pub(super) struct Builder {
    pub(super) game: Game,
    pub(super) cursor: Cursor<VariantPosition>,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut game = Game::default();
        game.bytes.reserve(512);
        game.tags.reserve(20);
        game.plies.reserve(96);
        Self { game, cursor: Cursor::new(VariantPosition::default()) }
    }

    /// Sets up the position that the tags give.
    pub(super) fn begin_moves(&mut self) -> Result<(), Cause> {
        self.cursor.now = self.game.start()?;
        self.game.number_from(&self.cursor.now);
        Ok(())
    }

    /// Plays a legal move or a null move. `None` if a null move is not possible.
    #[inline]
    pub(super) fn play(&mut self, played: Option<Move>) -> Option<()> {
        if played.is_none() {
            crate::rules::after_null_move(&self.cursor.now)?;
        }
        let ply = Ply::play(self.cursor.step(), played)?;
        if self.cursor.depth() == 0 {
            self.game.plies.push(ply);
        } else {
            self.game.push_annotation(AnnotationKind::Move(ply));
        }
        Some(())
    }

    pub(super) fn open(&mut self) -> Option<()> {
        self.cursor.open().map(|()| self.game.push_annotation(AnnotationKind::Open))
    }

    pub(super) fn close(&mut self) -> Option<()> {
        self.cursor.close().map(|()| self.game.push_annotation(AnnotationKind::Close))
    }
}
