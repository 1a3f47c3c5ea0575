//! Plays through every line of a game, with some state for each.

use shakmaty::Move;

use super::{AnnotationKind, AnyPosition, Cursor, GameRef, Item, Start};

/// The move that has led to a position, with the position and the line's state before it.
pub(crate) struct Departure<'a, S> {
    pub(crate) state: &'a S,
    pub(crate) position: &'a AnyPosition,
    pub(crate) played: Option<Move>,
}

impl GameRef<'_> {
    /// Calls `arrive` for the start, which has no departure, and for the position after each move, in the order that
    /// they are written. It gives the line's state there, or `None` to skip the rest of the line and what branches from
    /// it.
    pub(crate) fn follow_lines<S: Clone>(
        self,
        with_variations: bool,
        mut arrive: impl FnMut(Option<Departure<S>>, &AnyPosition) -> Option<S>,
    ) {
        let start = AnyPosition::at(self.start);
        let is_readable = !matches!(self.start, Start::Unreadable(_));
        let Some(state) = is_readable.then(|| arrive(None, &start)).flatten() else { return };
        let mut cursor = Cursor::new(Some((start, state)));
        let annotations = if with_variations { self.annotations } else { &[] };
        for item in (Self { annotations, ..self }).items() {
            match item {
                Item::Mainline(_) if cursor.now.is_none() && annotations.is_empty() => return,
                Item::Mainline(ply) | Item::Annotation(AnnotationKind::Move(ply)) => {
                    let now = cursor.step().take();
                    cursor.now = now.zip(cursor.before.as_ref().and_then(Option::as_ref)).and_then(
                        |((mut now, _), (position, state))| {
                            now.play(ply.played, false)?;
                            arrive(Some(Departure { state, position, played: ply.played }), &now)
                                .map(|state| (now, state))
                        },
                    );
                }
                Item::Annotation(AnnotationKind::Open) => _ = cursor.open(),
                Item::Annotation(AnnotationKind::Close) => _ = cursor.close(),
                Item::Annotation(_) => {}
            }
        }
    }
}
