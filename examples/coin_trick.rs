//! One turned coin points at any square of a chessboard: `cargo run --example coin_trick [SQUARE]`.

use plypack::repair::coins;
use plypack::shakmaty::Square;

fn draw(board: &[bool], marked: usize) {
    for rank in (0..8).rev() {
        let coin = |square: usize| {
            let face = if board[square] { 'H' } else { '.' };
            if square == marked { format!("[{face}]") } else { format!(" {face} ") }
        };
        println!("{} {}", rank + 1, (rank * 8..rank * 8 + 8).map(coin).collect::<String>());
    }
    println!("   a  b  c  d  e  f  g  h\n");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let secret: Square = std::env::args().nth(1).as_deref().unwrap_or("e4").parse()?;
    let mut board: Vec<bool> = (0..64).map(|square| 0x9e37_79b9_7f4a_7c15_u64 >> square & 1 == 1).collect();
    println!("The coins lie anyhow, and the secret square is {secret}:");
    draw(&board, secret as usize);

    let coin = coins::coin_to_turn(&board, secret as usize)?;
    board[coin] = !board[coin];
    println!("The first player turns the coin on {}:", Square::ALL[coin]);
    draw(&board, coin);

    println!("The second player sees only the coins, and reads {}.", Square::ALL[coins::syndrome(&board)?]);
    Ok(())
}
