//! Makes `data/sample.pgn`: the move model plays itself, and dice make up the tags and clocks.
//!
//! Decoding random bytes draws each move with the odds that the model gives it.

use plypack::shakmaty::san::SanPlus;
use plypack::shakmaty::{Chess, Position};
use plypack::{Codec, Result};

const GAMES: u64 = 200;

fn main() -> Result<()> {
    let mut state = 1u64;
    let mut roll = |sides: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % sides
    };
    let mut ratings: Vec<i64> = (0..24).map(|_| 1200 + roll(1200) as i64).collect();
    for game in 0..GAMES {
        let noise: Vec<u8> = (0..200).map(|_| roll(256) as u8).collect();
        // A game that ends early gives fewer moves than were asked for.
        let moves = (0..=30 + roll(90) as usize)
            .rev()
            .find_map(|plies| Codec::Model.decode(&Chess::default(), &noise, plies).ok());
        let (base, increment) = [(60, 0), (180, 2), (300, 0), (600, 5)][roll(4) as usize];
        let (mut position, mut clocks, mut text) = (Chess::default(), [base; 2], String::new());
        for (ply, played) in moves.into_iter().flatten().enumerate() {
            let left = &mut clocks[ply % 2];
            *left = *left + increment - (roll(4) * roll(2 + *left / 25)).min(*left);
            let san = SanPlus::from_move_and_play_unchecked(&mut position, played);
            text += &format!(
                "{}{} {san} {{ [%clk 0:{:02}:{:02}] }} ",
                ply / 2 + 1,
                [".", "..."][ply % 2],
                *left / 60,
                *left % 60
            );
        }
        let result =
            position.outcome().known().map_or(position.turn().fold_wb("0-1", "1-0"), |outcome| outcome.as_str());
        let white = roll(24) as usize;
        let black = (white + 1 + roll(23) as usize) % 24;
        let change = (4 + roll(5) as i64) * (i64::from(result == "1-0") - i64::from(result == "0-1"));
        println!(
            "[Event \"Model self-play\"]\n[Site \"plypack\"]\n[Date \"2026.01.{:02}\"]\n[Round \"{}\"]",
            1 + game / 10,
            game + 1
        );
        println!("[White \"model-{white:02}\"]\n[Black \"model-{black:02}\"]\n[Result \"{result}\"]");
        println!("[WhiteElo \"{}\"]\n[BlackElo \"{}\"]", ratings[white], ratings[black]);
        println!("[WhiteRatingDiff \"{change:+}\"]\n[BlackRatingDiff \"{:+}\"]", -change);
        println!("[TimeControl \"{base}+{increment}\"]\n\n{text}{result}\n");
        (ratings[white], ratings[black]) = (ratings[white] + change, ratings[black] - change);
    }
    Ok(())
}
