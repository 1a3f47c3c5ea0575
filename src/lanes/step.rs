//! A move with its spelling in SAN, in 32 bits.

use shakmaty::{Move, Role, Square};

use crate::bytes::text_output::Out;

/// A move and its marks in SAN. The squares are those of the real board, not mirrored. Castling is the king going to
/// its rook.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Step(pub(crate) u32);

// The layout of a step: `FROM`, `ROLE`, `PROMOTION`, `MARKS` and `CAPTURED` are bit offsets, and the rest are flags.
// The target is in the lowest six bits, and roles count from 1 for a pawn.
pub(crate) const FROM: u32 = 6;
pub(crate) const ROLE: u32 = 12;
pub(crate) const PROMOTION: u32 = 15;
pub(crate) const CASTLES: u32 = 1 << 18;
/// The offset of the five marks of SAN, which are the flags below. `MATES` takes the place of `CHECKS`.
pub(crate) const MARKS: u32 = 19;
pub(crate) const NAMES_FILE: u32 = 1 << MARKS;
pub(crate) const NAMES_RANK: u32 = 2 << MARKS;
pub(crate) const TAKES: u32 = 4 << MARKS;
pub(crate) const CHECKS: u32 = 8 << MARKS;
pub(crate) const MATES: u32 = 16 << MARKS;
pub(crate) const CAPTURED: u32 = 24;
pub(crate) const EN_PASSANT: u32 = 1 << 27;
pub(crate) const ILLEGAL: u32 = 1 << 28;

const LETTERS: [u8; 8] = *b"  NBRQK ";

/// By origin, role and the first three marks: what SAN has before the target, above a byte with its length in bits.
static FRONTS: [u64; 1 << 12] = {
    let mut fronts = [0; 1 << 12];
    let mut index = 0;
    while index < fronts.len() {
        let role = index >> 6 & 7;
        let marks = index >> 9;
        let letters = [LETTERS[role], b'a' + index as u8 % 8, b'1' + index as u8 / 8 % 8, b'x'];
        let shown = marks << 1 | (role > 1) as usize;
        let mut place = 0;
        while place < letters.len() {
            if shown >> place & 1 == 1 {
                fronts[index] += ((letters[place] as u64) << (8 + fronts[index] % 64)) + 8;
            }
            place += 1;
        }
        index += 1;
    }
    fronts
};

fn role(code: u32) -> Option<Role> {
    use Role::*;
    [None, Some(Pawn), Some(Knight), Some(Bishop), Some(Rook), Some(Queen), Some(King), None][code as usize % 8]
}

impl Step {
    #[inline(always)]
    pub(crate) fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline(always)]
    pub(crate) fn part(self, start: u32, width: u32) -> u32 {
        self.0 >> start & ((1 << width) - 1)
    }

    #[inline(always)]
    pub(crate) fn role(self) -> Role {
        role(self.0 >> ROLE).unwrap_or(Role::King)
    }

    #[inline(always)]
    pub(crate) fn with_marks(self, marks: u32) -> Self {
        Self(self.0 & !(31 << MARKS) | (marks % 32) << MARKS)
    }

    #[inline(always)]
    pub(crate) fn to_move(self) -> Move {
        let (from, to) = (Square::new(self.part(FROM, 6)), Square::new(self.part(0, 6)));
        if self.has(CASTLES | EN_PASSANT) {
            return if self.has(CASTLES) {
                Move::Castle { king: from, rook: to }
            } else {
                Move::EnPassant { from, to }
            };
        }
        Move::Normal {
            role: self.role(),
            from,
            to,
            capture: role(self.0 >> CAPTURED),
            promotion: role(self.0 >> PROMOTION),
        }
    }

    /// Writes the move in SAN, with the marks that the step has. `letter` is `O` or `0`, for castling.
    #[inline(always)]
    pub(crate) fn write(self, letter: u8, out: &mut Out) {
        if self.has(CASTLES | 7 << PROMOTION) {
            return self.write_rare(letter, out);
        }
        let front = FRONTS[(self.part(FROM, 9) | self.part(MARKS, 3) << 9) as usize];
        let mark = if self.has(MATES) { b'#' } else { b'+' };
        let end = u64::from(u32::from_le_bytes([b'a', b'1', mark, 0]) + self.part(0, 3) + (self.part(3, 3) << 8));
        out.put(
            (front >> 8 | end << (front % 64)).to_le_bytes(),
            front as u8 as usize / 8 + 2 + usize::from(self.has(CHECKS | MATES)),
        );
    }

    #[inline(never)]
    fn write_rare(self, letter: u8, out: &mut Out) {
        if self.has(CASTLES) {
            out.put([letter, b'-', letter, b'-', letter], if self.part(0, 3) > self.part(FROM, 3) { 3 } else { 5 });
        } else {
            Self(self.0 & !(7 << PROMOTION | CHECKS | MATES)).write(letter, out);
            out.put([b'=', LETTERS[self.part(PROMOTION, 3) as usize]], 2);
        }
        out.put([if self.has(MATES) { b'#' } else { b'+' }], self.has(CHECKS | MATES).into());
    }

    /// The step that [`Self::parse`] gives for this move written with both squares and no marks, such as `Ng1f3`.
    pub(crate) fn naming(played: Move) -> Self {
        let from = played.from().map_or(0, u32::from);
        let role = (played.role() as u32) << ROLE;
        Self(match played.castling_side() {
            Some(side) => CASTLES | role | u32::from(side.is_king_side()),
            None => {
                NAMES_FILE
                    | NAMES_RANK
                    | role
                    | from << FROM
                    | u32::from(played.to())
                    | played.promotion().map_or(0, |role| role as u32) << PROMOTION
            }
        })
    }

    /// Parses a word of SAN, without a board. The parts of the origin that it does not name are 0. Castling, which is
    /// written with `letter`, has the target 1 on the king's side and 0 on the queen's.
    pub(crate) fn parse(word: &[u8], letter: u8) -> Option<Self> {
        let (word, check) = match word {
            [rest @ .., b'+'] => (rest, CHECKS),
            [rest @ .., b'#'] => (rest, MATES),
            _ => (word, 0),
        };
        if let Some(long) =
            [3, 5].into_iter().position(|length| word == &[letter, b'-', letter, b'-', letter][..length])
        {
            return Some(Self(CASTLES | 6 << ROLE | check | u32::from(long == 0)));
        }
        let piece = |letter: &u8| {
            LETTERS.iter().position(|known| known == letter).filter(|&role| role > 1).map(|role| role as u32)
        };
        let (word, promotion) =
            if let [rest @ .., b'=', role] = word { (rest, piece(role).filter(|&role| role < 6)?) } else { (word, 0) };
        let [ref front @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] = *word else { return None };
        let mut front = front;
        let mut step = u32::from(file - b'a') | u32::from(rank - b'1') << 3 | promotion << PROMOTION | check;
        let mut take = |range: std::ops::RangeInclusive<u8>| {
            let (first, rest) = front.split_first().filter(|(first, _)| range.contains(first))?;
            front = rest;
            Some((*first, u32::from(first - range.start())))
        };
        step |= take(b'A'..=b'Z').map_or(Some(1), |(letter, _)| piece(&letter))? << ROLE;
        step |= take(b'a'..=b'h').map_or(0, |(_, file)| NAMES_FILE | file << FROM);
        step |= take(b'1'..=b'8').map_or(0, |(_, rank)| NAMES_RANK | rank << (FROM + 3));
        step |= take(b'x'..=b'x').map_or(0, |_| TAKES);
        front.is_empty().then_some(Self(step))
    }
}
