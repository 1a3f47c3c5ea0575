//! No position of any variant makes plypack panic, and each comes back exactly.

use plypack::shakmaty::fen::Fen;
use plypack::shakmaty::san::San;
use plypack::shakmaty::variant::{Variant, VariantPosition};
use plypack::shakmaty::{Bitboard, CastlingMode, Color, Position, PositionError, Role, Setup, Square};
use plypack::{ArchiveRef, Game, Level, Options, PgnGames, PositionPattern, Query, Recorder};

use crate::random::Random;

/// Few pieces or very many, anywhere, with any rights.
fn odd_setup(random: &mut Random, variant: Variant) -> Setup {
    let (mut setup, square) = (Setup::empty(), |random: &mut Random| Square::new(random.below(64) as u32));
    let roles: &[Role] = [&Role::ALL[..5], &[Role::Queen], &[Role::Knight, Role::Rook], &[Role::Pawn]][random.below(4)];
    let (pieces, one_sided) = ([2, 6, 20, 90][random.below(4)], random.below(4) == 0);
    for _ in 0..random.below(pieces) {
        let (role, at) = (roles[random.below(roles.len())], square(random));
        if role != Role::Pawn || !Bitboard::BACKRANKS.contains(at) || random.below(30) == 0 {
            setup.board.set_piece_at(at, role.of(Color::from_white(one_sided || random.below(2) == 0)));
        }
    }
    for color in Color::ALL {
        let kings =
            if variant == Variant::Horde && color.is_white() { 0 } else { [1, 1, 1, 1, 1, 1, 0, 2][random.below(8)] };
        (0..kings).for_each(|_| setup.board.set_piece_at(square(random), color.king()));
    }
    setup.turn = Color::from_white(random.below(2) == 0);
    setup.castling_rights = setup.board.rooks() & Bitboard::BACKRANKS;
    setup.ep_square = (random.below(3) == 0).then(|| Square::new(setup.turn.fold_wb(40, 16) + random.below(8) as u32));
    (setup.halfmoves, setup.fullmoves) =
        [(0, 1), (99, 200), (u32::MAX, u32::MAX)].map(|(half, full)| (half, full.try_into().unwrap()))[random.below(3)];
    setup
}

/// Moves that shakmaty allows from `setup` when it is at its most lenient, up to one that takes a king.
fn playout(random: &mut Random, variant: Variant, setup: Setup) -> String {
    let lenient = VariantPosition::from_setup(variant, setup, CastlingMode::Chess960)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material);
    let (Ok(mut position), mut moves) = (lenient, String::new()) else { return "e4".to_owned() };
    for _ in 0..random.below(12) {
        let legal = position.legal_moves();
        let taking = legal.iter().find(|legal| legal.capture() == Some(Role::King) || legal.is_en_passant());
        let Some(&played) = taking.or(legal.get(random.below(legal.len().max(1)))) else { break };
        moves += &format!("{} ", San::from_move(&position, played));
        if played.capture() == Some(Role::King) {
            break;
        }
        position.play_unchecked(played);
    }
    moves + ["", "-- ", "-- -- "][random.below(3)]
}

#[test]
fn odd_starts_of_every_variant() {
    let (mut random, mut text, mut playable) = (Random(21), String::new(), 0);
    for variant in Variant::ALL.into_iter().cycle().take(6000) {
        let setup = odd_setup(&mut random, variant);
        let fen = Fen::try_from_setup(setup.clone()).unwrap_or_else(|lossy| lossy.ignore()).to_string();
        let fen = if variant == Variant::Crazyhouse {
            fen.replacen(' ', ["[QRBNPp] ", " "][random.below(2)], 1)
        } else {
            fen
        };
        let pgn = format!("[Variant \"{variant}\"]\n[FEN \"{fen}\"]\n\n{}*\n\n", playout(&mut random, variant, setup));
        let game = PgnGames::new(pgn.as_bytes()).unwrap().next().unwrap().unwrap();
        assert_eq!(game.san().count(), game.moves().len(), "{pgn}");
        assert!(!game.export().is_empty() && fen.parse::<PositionPattern>().is_ok(), "{pgn}");
        if let Ok(token) = game.to_token() {
            assert!(Game::from_token(&token).unwrap().moves().eq(game.moves()), "{pgn}");
        }
        if let Ok(recorder) = Recorder::with_tags([("Variant", variant.to_string()), ("FEN", fen)]) {
            playable += usize::from(!recorder.legal_moves().is_empty());
        }
        text += &pgn;
    }
    assert!(playable > 1000, "{playable}");
    for level in [Level::Fast, Level::Default, Level::Best] {
        let (mut archive, mut restored) = (Vec::new(), Vec::new());
        plypack::compress(text.as_bytes(), &mut archive, &Options::default().level(level).check(false)).unwrap();
        plypack::decompress(archive.as_slice(), &mut restored, 0).unwrap();
        assert!(restored == text.as_bytes());
        let search = Query::default().filter("material(KQ*vK)".parse::<plypack::Filter>().unwrap());
        assert!(ArchiveRef::from_slice(&archive).unwrap().count(&search).unwrap() > 0);
    }
}
