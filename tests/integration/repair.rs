//! The coin puzzle and Latin squares: worked examples, and every small case.

use plypack::repair::coins::{coin_to_turn, syndrome, syndrome_of_bytes};
use plypack::repair::latin::{LatinSquare, xor_into};

/// A square of the sixteen hexadecimal digits.
const ROWS: [&str; 16] = [
    "4395b6d0c2a87ef1",
    "302759e14afc8bd6",
    "ea803d96571b24cf",
    "5fac9b67e30d1842",
    "9ce1f43a8570d62b",
    "87bfc5a31d62409e",
    "a21460b53987fdec",
    "76cd125b08e43fa9",
    "fb63278d94ce051a",
    "b5d2481efc96a370",
    "d148ef2c6b3a5907",
    "690a7e48bf23c15d",
    "2ef6a174d0b59c38",
    "c479830faed162b5",
    "085edac9214fb763",
    "1d3b0cf27659ea84",
];

fn digits(text: &str) -> Vec<u8> {
    text.chars().filter_map(|digit| digit.to_digit(16)).map(|digit| digit as u8).collect()
}

fn nibbles(text: &str) -> Vec<u8> {
    text.bytes().flat_map(|byte| [byte >> 4, byte & 15]).collect()
}

#[test]
fn a_board_of_sixteen() {
    let board: Vec<bool> = digits("1101 0100 0111 0010").into_iter().map(|digit| digit == 1).collect();
    assert_eq!((syndrome(&board).unwrap(), coin_to_turn(&board, 6).unwrap()), (1, 7));
    assert!(syndrome(&board[..12]).is_err() && syndrome(&[]).is_err() && coin_to_turn(&board, 16).is_err());
}

#[test]
fn one_coin_reaches_every_square_of_every_small_board() {
    for squares in [1, 2, 4, 8, 16] {
        for (coins, target) in (0..1u32 << squares).flat_map(|coins| (0..squares).map(move |target| (coins, target))) {
            let mut board: Vec<bool> = (0..squares).map(|square| coins >> square & 1 == 1).collect();
            let coin = coin_to_turn(&board, target).unwrap();
            board[coin] ^= true;
            assert_eq!(syndrome(&board).unwrap(), target);
        }
    }
}

#[test]
fn bytes_are_a_board() {
    let bytes: Vec<u8> = (0..1024u32).map(|index| (index * index * 37 / 7 + 11) as u8).collect();
    for length in 0..=bytes.len() {
        let board: Vec<bool> = (0..8192).map(|bit| bit / 8 < length && bytes[bit / 8] >> (bit % 8) & 1 == 1).collect();
        assert_eq!(syndrome_of_bytes(&bytes[..length]), syndrome(&board).unwrap() as u64);
    }
}

#[test]
fn a_relay_of_hexadecimal_digits() {
    let square = LatinSquare::new(&ROWS.map(digits)).unwrap();
    assert_eq!(square.combine(&[8], &[0xf]).unwrap(), [0xa]);
    assert_eq!(square.combine(&nibbles("hallo"), &nibbles("Queen")).unwrap(), digits("0b 59 b1 b1 b8"));
    assert_eq!(square.recover_first(&digits("58 5a b8 ba b3"), &nibbles("hallo")).unwrap(), nibbles("train"));
    assert!(square.combine(&[16], &[0]).is_err() && square.combine(&[1], &[]).is_err());
}

#[test]
fn exactly_twelve_tables_of_three_symbols_are_latin_and_each_recovers() {
    let table = |number: u32| [0, 3, 6].map(|row| [0, 1, 2].map(|column| (number / 3u32.pow(row + column) % 3) as u8));
    let squares: Vec<_> = (0..3u32.pow(9)).filter_map(|number| LatinSquare::new(&table(number)).ok()).collect();
    assert_eq!(squares.len(), 12);
    let (first, second) = (digits("000111222"), digits("012012012"));
    for square in squares {
        let both = square.combine(&first, &second).unwrap();
        assert!(
            square.recover_first(&both, &second).unwrap() == first
                && square.recover_second(&both, &first).unwrap() == second
        );
    }
}

#[test]
fn xor_is_the_square_of_256_symbols() {
    let rows: Vec<Vec<u8>> = (0..=255).map(|row| (0..=255).map(|column| row ^ column).collect()).collect();
    let mut message = *b"hallo";
    xor_into(&mut message, b"Queen");
    assert_eq!(LatinSquare::new(&rows).unwrap().combine(b"hallo", b"Queen").unwrap(), message);
}
