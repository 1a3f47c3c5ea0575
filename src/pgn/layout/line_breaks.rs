//! Restores the original line breaks within a game's comments.
//!
//! Where a style wraps comments, the fitter stores their line breaks as blanks, since wrapping puts them back. Code
//! that reads comments must still see them as they were written, so that no result depends on the style that was found.

use super::style::{CommentWrap, Wrap};
use super::{Layout, Writer};
use crate::game::{AnnotationKind, Game, Item};

impl Writer {
    /// Replaces each comment of `game` by its text as `layout` writes it. `None` if the layout does not fit the game.
    pub(crate) fn restore_line_breaks(&mut self, game: &mut Game, layout: &Layout) -> Option<()> {
        let wraps_comments =
            layout.style.get::<Wrap>() != Wrap::Never && layout.style.get::<CommentWrap>() != CommentWrap::Never;
        if !wraps_comments || game.annotations.is_empty() {
            return Some(());
        }
        let mut items = game.items();
        let mut annotations = 0;
        let mut broken = Vec::new();
        self.write_patched(game, layout, &mut Vec::new(), |index, segment| {
            let item = if index < game.tags.len() { None } else { items.next() };
            let Some(Item::Annotation(kind)) = item else { return };
            if let AnnotationKind::Comment(stored) = kind {
                let written = inside_braces(segment, game.text(stored)).filter(|&written| written != game.text(stored));
                broken.extend(written.map(|written| (annotations, written.to_vec())));
            }
            annotations += 1;
        })?;
        drop(items);
        for (place, written) in broken {
            game.annotations[place].kind = AnnotationKind::Comment(game.store(&written));
        }
        Some(())
    }
}

/// The text between the braces of the comment that ends `segment`. To find the opening brace, skips as many braces as
/// `stored`, the comment's stored text, contains.
fn inside_braces<'a>(segment: &'a [u8], stored: &[u8]) -> Option<&'a [u8]> {
    let opening = memchr::memrchr_iter(b'{', segment).nth(memchr::memchr_iter(b'{', stored).count())?;
    segment[opening + 1..].strip_suffix(b"}")
}
