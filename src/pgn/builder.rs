//! Puts a game together from its tokens, whichever reader found them.

use shakmaty::Move;
use shakmaty::variant::VariantPosition;

use crate::game::{AnnotationKind, Cause, Cursor, Game, Ply};

pub(super) struct Builder {
    pub(super) game: Game,
    pub(super) cursor: Cursor<VariantPosition>,
    /// Whether a variation has opened yet. Until then `cursor` does not save the position before each move.
    has_variations: bool,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut game = Game::default();
        game.bytes.reserve(512);
        game.tags.reserve(20);
        game.plies.reserve(96);
        Self { game, cursor: Cursor::new(VariantPosition::default()), has_variations: false }
    }

    /// Sets up the position that the tags give.
    pub(super) fn begin_moves(&mut self) -> Result<(), Cause> {
        self.game.read_start();
        self.cursor.now = self.game.start()?;
        Ok(())
    }

    /// Plays a legal move or a null move. `None` if a null move is not possible.
    #[inline]
    pub(super) fn play(&mut self, played: Option<Move>) -> Option<()> {
        if played.is_none() {
            crate::rules::after_null_move(&self.cursor.now)?;
        }
        let ply = Ply::play(if self.has_variations { self.cursor.step() } else { &mut self.cursor.now }, played)?;
        if self.cursor.depth() == 0 {
            self.game.plies.push(ply);
        } else {
            self.game.push_annotation(AnnotationKind::Move(ply));
        }
        Some(())
    }

    /// The game, with its final position if its mainline was followed to the end.
    pub(super) fn finish(mut self) -> Game {
        if let (VariantPosition::Chess(end), 0, None) = (&self.cursor.now, self.cursor.depth(), self.game.problem) {
            self.game.end = Some(crate::rules::ChessPosition::new(end));
        }
        self.game
    }

    /// Starts a variation as an alternative to the last move. `None` if there is no such move, or it nests too deep.
    pub(super) fn open(&mut self) -> Option<()> {
        if !std::mem::replace(&mut self.has_variations, true) {
            self.cursor.before = self.game.plies.len().checked_sub(1).and_then(|plies| self.game.position(plies));
        }
        self.cursor.open().map(|()| self.game.push_annotation(AnnotationKind::Open))
    }

    pub(super) fn close(&mut self) -> Option<()> {
        self.cursor.close().map(|()| self.game.push_annotation(AnnotationKind::Close))
    }
}
