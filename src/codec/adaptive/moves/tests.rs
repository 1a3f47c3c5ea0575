//! The codecs: bits that can be checked by eye, and properties over random games.

use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::variant::VariantPosition;
use shakmaty::{CastlingMode, Chess, Move, Position, PositionError, Role, Square};

use super::{Context, model, piece};
use crate::Codec;
use crate::codec::adaptive::entropy::{BitEncoder, Encoder, RangeEncoder};
use crate::codec::adaptive::simd::Portable;
use crate::game::Ply;
use crate::random::Random;
use crate::rules::{ChessPosition, Legal, LegalMoves, Listed};
use crate::testing::{chess960, playout};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
/// Pins, checks, en passant that would bare the king, Chess960 castling, and nine queens.
const HARD: [&str; 9] = [
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
    "8/8/8/KPp4r/8/8/8/7k w - c6",
    "8/8/8/2k5/3Pp3/8/8/4K3 b - d3",
    "4k3/8/8/1b2r3/8/3N4/4B3/q2RK2R w K -",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
    "4k3/8/8/8/8/8/8/qRK3R1 w GB -",
    "1r2k3/8/8/8/8/8/6PP/5RKR w HF -",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
    "4k3/8/8/8/8/5n2/8/r3K2R w K -",
];

fn position(fen: &str) -> Chess {
    fen.parse::<Fen>()
        .unwrap()
        .into_position(CastlingMode::Chess960)
        .or_else(PositionError::ignore_impossible_check)
        .unwrap()
}

fn bits(codec: Codec, fen: &str, san: &str) -> String {
    let start = position(fen);
    let played = san.parse::<San>().unwrap().to_move(&start).unwrap();
    let encoded = codec.encode(&start, &[played]).unwrap();
    assert_eq!(codec.decode(&start, &encoded.bytes, 1).unwrap(), [played]);
    encoded.bytes.iter().map(|byte| format!("{byte:08b}")).collect::<String>()[..encoded.bits as usize].to_owned()
}

/// Shows `check` each position of random games from the usual, Chess960 and hard starts.
fn each_position(games: usize, mut check: impl FnMut(&Chess)) {
    let mut random = Random::new(1);
    for game in 0..games {
        let mut now = match game % 3 {
            0 => VariantPosition::default(),
            1 => chess960(&mut random),
            _ => position(HARD[game / 3 % HARD.len()]).into(),
        };
        for played in playout(&mut random, &now, 160) {
            let VariantPosition::Chess(chess) = &now else { unreachable!() };
            check(chess);
            now.play_unchecked(played);
        }
    }
}

#[test]
fn plain_golden_bits() {
    let cases = [
        // Pieces count from a1, so the e-pawn is 12. It may go one step or two.
        (START, "e4", "1100 1"),
        // The knight is 6, and its jump is the last of eight.
        (START, "Nf3", "0110 111"),
        // Black's board is mirrored.
        ("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -", "e5", "1100 1"),
        // Promotion has no flag: the ID, no bits for the only step, and 2 for the piece.
        ("7k/P7/8/8/8/8/8/K7 w - -", "a8=Q", "1 00"),
        ("7k/P7/8/8/8/8/8/K7 w - -", "a8=B", "1 11"),
        ("7k/8/P7/8/8/8/8/K7 w - -", "a7", "1"),
        // Castling is the step back to the right (3) or to the left (5).
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", "O-O", "01 011"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", "O-O-O", "01 101"),
        ("4k3/8/8/8/8/8/4K3/R6R w - -", "Kf1", "10 011"),
    ];
    for (fen, san, expected) in cases {
        assert_eq!(bits(Codec::Plain, fen, san), expected.replace(' ', ""), "{san}");
    }
}

#[test]
fn the_plain_id_shrinks_as_pieces_leave() {
    for (pawns, id_bits) in
        [("PPPPPPPP", 4), ("PPPPPPP1", 3), ("PPPP4", 3), ("PPP5", 2), ("PP6", 2), ("P7", 1), ("8", 0)]
    {
        assert_eq!(bits(Codec::Plain, &format!("7k/8/8/8/8/{pawns}/8/K7 w - -"), "Kb1").len(), id_bits + 3, "{pawns}");
    }
}

#[test]
fn each_piece_reaches_its_most_plain_bits_and_no_more() {
    let mut most = [0; 7];
    each_position(90, |position| {
        for played in position.legal_moves() {
            let kind = if played.is_promotion() { 6 } else { played.role() as usize - 1 };
            most[kind] = most[kind].max(Codec::Plain.encode(position, &[played]).unwrap().bits);
        }
    });
    // Pawn, knight, bishop, rook, queen, king, promotion.
    assert_eq!(most, [6, 7, 8, 8, 10, 7, 8]);
}

#[test]
fn piece_golden_bits() {
    // Ten pieces can move, so the first six have three bits: two knights, then pawns from h to a.
    assert_eq!(bits(Codec::Piece, START, "Nf3"), "0001");
    assert_eq!(bits(Codec::Piece, START, "e4"), "1010");
    assert_eq!(bits(Codec::Piece, START, "a3"), "11111");
    // The rook of two pieces, the only open direction, and the last of seven stops.
    assert_eq!(bits(Codec::Piece, "8/7k/8/8/8/8/8/RK6 w - -", "Ra8"), "0111");
    // A forced move is free.
    assert_eq!(bits(Codec::Piece, "7k/8/8/8/8/8/1q6/K7 w - -", "Kxb2"), "");
}

#[test]
fn bitboards_agree_with_the_move_generator() {
    each_position(120, |position| {
        let ours = ChessPosition::new(position);
        let fast = Legal::new(&ours);
        let listed = Listed::new(&position.clone().into());
        assert_eq!(fast.movable(), listed.movable(), "{position:?}");
        for from in fast.view.ours {
            let role = fast.view.role_at(from).unwrap();
            assert_eq!(fast.targets(from, role), listed.targets(from, role), "{position:?}");
        }
        let mut one = BitEncoder::default();
        let mut other = BitEncoder::default();
        for played in position.legal_moves() {
            let step = Some(ours.view.of_move(played));
            assert_eq!(piece::code(Portable, &mut one, &fast, step), step);
            assert_eq!(piece::code(Portable, &mut other, &listed, step), step);
            let mut after = ours;
            let mut expected = VariantPosition::from(position.clone());
            assert_eq!(
                Some(Ply::play_step(&mut after, ours.view.of_move(played), true)),
                Ply::play(&mut expected, Some(played))
            );
            let fen = |position: &VariantPosition| Fen::from_position(position, shakmaty::EnPassantMode::Always);
            assert_eq!(fen(&after.to_shakmaty().unwrap()), fen(&expected));
        }
        assert_eq!(one.finish(), other.finish());
    });
}

#[test]
fn every_codec_spells_every_legal_move() {
    each_position(30, |position| {
        for played in position.legal_moves() {
            for codec in [Codec::Plain, Codec::Piece, Codec::Model, Codec::Lookahead, Codec::Columnar] {
                let bytes = codec.encode(position, &[played]).unwrap().bytes;
                assert_eq!(codec.decode(position, &bytes, 1).unwrap(), [played]);
            }
        }
    });
}

#[test]
fn the_portable_model_gives_the_same_bytes() {
    each_position(12, |position| {
        for played in position.legal_moves() {
            let mut coder = RangeEncoder::default();
            let ours = ChessPosition::new(position);
            model::code(Portable, &mut coder, &ours, &Context::default(), Some(ours.view.of_move(played)));
            assert_eq!(coder.finish(), Codec::Model.encode(position, &[played]).unwrap().bytes);
        }
    });
}

#[test]
fn the_portable_lookahead_gives_the_same_odds() {
    use super::lookahead::{Forecast, Network, forecast};
    let network = Network::new(crate::codec::adaptive::models::lookahead().unwrap()).unwrap();
    each_position(30, |position| {
        let position = ChessPosition::new(position);
        let context = Context::default();
        let portable = Forecast::new(Portable, &network, &position, &context);
        assert_eq!(portable.map(|odds| odds.weights), forecast(&position, &context).map(|odds| odds.weights));
    });
}

#[test]
fn illegal_moves_are_refused_and_noise_decodes_to_legal_ones() {
    let leap = |role, to| Move::Normal { role, from: Square::E2, capture: None, to, promotion: None };
    let mut random = Random::new(2);
    for codec in [Codec::Plain, Codec::Piece, Codec::Model, Codec::Lookahead, Codec::Columnar] {
        for wrong in [
            leap(Role::Pawn, Square::E5),
            leap(Role::Queen, Square::E4),
            Move::Put { role: Role::Pawn, to: Square::E4 },
        ] {
            assert!(codec.encode(&Chess::default(), &[wrong]).is_err());
        }
        let mut decoded = 0;
        for _ in 0..200 {
            let noise: Vec<u8> = (0..40).map(|_| random.below(256) as u8).collect();
            // The plain and the columnar codec can spell illegal moves.
            let plies = if matches!(codec, Codec::Plain | Codec::Columnar) { 1 } else { 25 };
            let Ok(moves) = codec.decode(&Chess::default(), &noise, plies) else { continue };
            assert_eq!(moves.len(), plies);
            moves.into_iter().fold(Chess::default(), |position, played| position.play(played).unwrap());
            decoded += 1;
        }
        assert!(
            decoded > if matches!(codec, Codec::Plain | Codec::Columnar) { 80 } else { 180 },
            "{codec:?} decoded {decoded}"
        );
    }
}
