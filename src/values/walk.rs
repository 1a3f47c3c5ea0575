//! A game move by move: its positions, its SAN, and all that stands between its moves.

use shakmaty::Move;
use shakmaty::san::{San, SanPlus, Suffix};
use shakmaty::variant::VariantPosition;

use crate::game::{AnnotationKind, AnyPosition, Check, Game, Item, Ply};
use crate::pgn::SIGNS;

/// One part of a game's movetext.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element<'a> {
    /// A move of the mainline, or of the variation that is open. `None` is a null move.
    Move(Option<Move>),
    /// What stands between braces, or after a semicolon.
    Comment(&'a [u8]),
    /// A numeric annotation glyph. Suffixes such as `!?` are 1 to 6.
    Nag(u8),
    /// An evaluation sign such as `+-`.
    Sign(&'static str),
    /// An alternative to the last move starts.
    StartVariation,
    /// The variation ends, and the line that it branched from goes on.
    EndVariation,
    /// The text of the rest of a variation or mainline that could not be read.
    Unread(&'a [u8]),
}

impl Element<'_> {
    /// The numeric annotation glyph that it is, or that a sign stands for.
    pub fn nag(self) -> Option<u8> {
        match self {
            Self::Nag(nag) => Some(nag),
            Self::Sign(sign) => Some(crate::pgn::nag_of_sign(sign)),
            _ => None,
        }
    }
}

impl Game {
    /// The moves, comments, NAGs and variations, in the order that they are written.
    ///
    /// ```
    /// use plypack::{Element, Game};
    ///
    /// let game = Game::from_pgn(b"1. e4! {Best by test} (1. d4) e5 *")?;
    /// let parts: Vec<Element> = game.walk().filter(|part| !matches!(part, Element::Move(_))).collect();
    /// assert_eq!(parts, [Element::Nag(1), Element::Comment(b"Best by test"), Element::StartVariation, Element::EndVariation]);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn walk(&self) -> impl Iterator<Item = Element<'_>> {
        self.lend().walk()
    }

    /// The start, and the position after each move of the mainline. None if the start could not be read.
    ///
    /// ```
    /// use plypack::shakmaty::Position;
    ///
    /// let game = plypack::Game::from_pgn(b"1. e4 f6 2. Qh5+ g6")?;
    /// assert_eq!(game.positions().position(|position| position.is_check()), Some(3));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn positions(&self) -> impl Iterator<Item = VariantPosition> {
        let mut moves = self.moves();
        std::iter::successors(self.start().ok(), move |before| {
            let mut position = before.clone();
            Ply::play_unmarked(&mut position, moves.next()?).map(|_| position)
        })
    }

    /// The mainline in standard SAN.
    ///
    /// ```
    /// let game = plypack::Game::from_pgn(b"f2f3 e7e5 g2g4 d8h4")?;
    /// assert_eq!(game.san().map(|san| san.to_string()).collect::<Vec<_>>(), ["f3", "e5", "g4", "Qh4#"]);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn san(&self) -> impl Iterator<Item = SanPlus> {
        self.lend().san()
    }
}

impl<'a> crate::game::GameRef<'a> {
    pub(crate) fn walk(self) -> impl Iterator<Item = Element<'a>> {
        self.items().map(move |item| self.element(item))
    }

    pub(super) fn element(self, item: Item) -> Element<'a> {
        match item {
            Item::Mainline(ply) | Item::Annotation(AnnotationKind::Move(ply)) => Element::Move(ply.played),
            Item::Annotation(AnnotationKind::Comment(text) | AnnotationKind::LineComment(text)) => {
                Element::Comment(self.text(text))
            }
            Item::Annotation(AnnotationKind::Nag(nag)) => Element::Nag(nag),
            Item::Annotation(AnnotationKind::Sign(sign)) => Element::Sign(SIGNS.get(usize::from(sign)).unwrap_or(&"")),
            Item::Annotation(AnnotationKind::Open) => Element::StartVariation,
            Item::Annotation(AnnotationKind::Close) => Element::EndVariation,
            Item::Annotation(AnnotationKind::Unread(text)) => Element::Unread(self.text(text)),
        }
    }

    /// Calls `look` with the position after each number of plies in `plies`, which must be ascending.
    #[inline]
    pub(crate) fn each_position(self, plies: impl Iterator<Item = usize>, mut look: impl FnMut(&AnyPosition)) {
        let mut now = AnyPosition::at(self.start);
        let mut done = 0;
        for ply in plies {
            while done < ply {
                now.play(self.plies[done].played, false);
                done += 1;
            }
            look(&now);
        }
    }

    pub(crate) fn san(self) -> impl Iterator<Item = SanPlus> {
        let mut now = AnyPosition::at(self.start);
        self.moves().map_while(move |played| now.play(played, true)).map(Ply::san)
    }
}

impl Ply {
    pub(crate) fn san(self) -> SanPlus {
        let san = match self.played {
            None => San::Null,
            Some(Move::Put { role, to }) => San::Put { role, to },
            Some(Move::Castle { king, rook }) => San::Castle(shakmaty::CastlingSide::from_king_side(king < rook)),
            Some(played) => {
                let role = played.role();
                let capture = played.is_capture();
                let from = played.from();
                let file =
                    from.map(|from| from.file()).filter(|_| self.names_file || capture && role == shakmaty::Role::Pawn);
                let rank = from.map(|from| from.rank()).filter(|_| self.names_rank);
                San::Normal { role, file, rank, capture, to: played.to(), promotion: played.promotion() }
            }
        };
        let suffix = match self.check {
            Check::None => None,
            Check::Single | Check::Double => Some(Suffix::Check),
            Check::Mate => Some(Suffix::Checkmate),
        };
        SanPlus { san, suffix }
    }
}
