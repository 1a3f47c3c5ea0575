//! How much of a game is decoded.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(crate) enum Depth {
    Tags,
    /// Also the start, the termination marker, any problem, and how many plies there are.
    Shapes,
    /// Also the mainline.
    Mainline,
    /// Also the clocks and scores of its comments, as numbers.
    Remarks,
    /// Also comments and variations.
    #[default]
    Annotations,
    /// Also all that it takes to write the game's text.
    Text,
}
