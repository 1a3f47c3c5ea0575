//! Compares the columnar codec with the general reader and each kernel with the others, and decodes forged blocks.

use shakmaty::{Chess, Position, san::San};

use super::COLUMNAR;
use super::contents::Contents;
use crate::batch::{Batch, read_text};
use crate::bytes::wire;
use crate::codec::{BlockCodec, Wanted};
use crate::container::Block;
use crate::game::{Depth, GameRef};
use crate::lanes::simd;
use crate::pgn::quick::style::Form;
use crate::pgn::{Chunk, Holds, read_games};
use crate::random::Random;
use crate::testing::{Habits, pick};
use crate::values::Remark;
use crate::{Codec, Game, Level};

fn chunk(text: &[u8]) -> Chunk {
    Chunk::new(text.to_vec(), Holds::Pgn)
}

/// Packs `text` without the check that it restores, whose fallback to plain text would hide a fault.
fn blocks(text: &[u8]) -> Vec<Block> {
    COLUMNAR
        .pack(&[chunk(text)], Level::Fast.settings(0), false)
        .unwrap()
        .blocks
        .into_iter()
        .map(|block| block.ok().unwrap())
        .collect()
}

fn read(block: &Block, depth: Depth, mut visit: impl FnMut(GameRef, &[Remark])) -> crate::Result<()> {
    let wanted =
        Wanted { games: vec![true; block.games], depth, text: false, markers: true, tags: &|_| true, runs: Vec::new() };
    let reader = COLUMNAR.open(block, wanted)?;
    let mut batch = Batch::default();
    while reader.next(&mut batch, None)? {
        batch
            .games
            .iter()
            .for_each(|place| visit(batch.game(place), batch.remarks.get(place.plies.clone()).unwrap_or_default()));
    }
    Ok(())
}

fn described(game: GameRef) -> String {
    let own = Game::from(game);
    format!("{} {:?}", own.to_pgn().escape_ascii(), own.problem())
}

const DIALECTS: &str = r#"[Event "Rated Blitz game"]
[Site "https://lichess.org/Ab3dEf9h"]
[White "Aldor, Bo"]
[Black "Wren"]
[WhiteElo "1510"]
[Termination "Wren won on time"]

1. e4 { [%eval 0.17] [%clk 0:03:00] } 1... e5?! { [%eval #-3] [%clk 0:02:59.5] } 2. Nf3 $1 Nc6 0-1

[Event "Match"]
[Date "2026.01.31"]
[FEN "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 20"]

20.exd6 {+0.25/14 0.5s} O-O {-M3/9 0.012s} 21.bxa8=N {d=3, pv=bxa8=N Rxa8, wv=1.50,}
Rxa8 {d=4, pv=Rxa8 O-O-O, wv=-0.02,} 22.O-O-O (22.Rxa8+ {takes}) *

"#;

fn samples() -> Vec<Vec<u8>> {
    let file = |seed| Habits::random(&mut Random::new(seed)).file(seed, 4);
    // Only a game without control characters is regular.
    let mut annotated = Habits::CLEAN.annotated().file(1, 9);
    annotated.retain(|&byte| byte > 1);
    [DIALECTS.repeat(5).into_bytes(), DIALECTS.replace('\n', "\r\n").into_bytes(), annotated, Habits::CLEAN.file(2, 90)]
        .into_iter()
        .chain((0..20).map(file))
        .collect()
}

#[test]
fn bits_of_a_short_game() {
    let mut position = Chess::default();
    let mut moves = Vec::new();
    for word in ["e4", "d5", "exd5"] {
        position.play_unchecked(*moves.push_mut(word.parse::<San>().unwrap().to_move(&position).unwrap()));
    }
    let encoded = Codec::Columnar.encode(&Chess::default(), &moves).unwrap();
    let bits: String = encoded.bytes.iter().map(|byte| format!("{byte:08b}")).collect();
    // `docs/columnar.md` explains these bits one by one.
    assert_eq!(&bits[..encoded.bits as usize], "01100000");
}

#[test]
fn usual_styles_take_the_quick_path() {
    for text in &samples()[..4] {
        let blocks = blocks(text);
        let mut contents = Contents::new(&blocks[0]).unwrap();
        contents.decode_styles().unwrap();
        assert!(!contents.has(Form::RawMoves));
    }
}

#[test]
fn every_kernel_gives_the_same_bytes() {
    for text in samples() {
        let made = [0, 1, 2, 3].map(|kernel| {
            simd::MOST.set(kernel);
            let block = blocks(&text).remove(0);
            assert!(COLUMNAR.restore(&block, false).unwrap().0 == text);
            block.data
        });
        assert!(made.iter().all(|data| *data == made[0]));
    }
}

/// The games must agree also when bytes of the text have been changed, dropped or inserted.
#[test]
fn games_are_those_of_the_general_reader() {
    let samples = samples();
    let mut random = Random::new(1);
    for round in 0..1500 {
        let mut text = if round < samples.len() { samples[round].clone() } else { DIALECTS.as_bytes().to_vec() };
        for _ in 0..if round < samples.len() { 0 } else { 1 + random.below(3) } {
            let at = random.below(text.len());
            let byte = pick(&mut random, b" \n\r\t{}()[]\"\\.;%$!01-*xO");
            text.splice(at..at + random.below(2), [byte].into_iter().take(random.below(3)));
        }
        let games: Vec<Game> = read_games(&text).map(|(_, game)| game).collect();
        let mut restored = Vec::new();
        let mut stored = Vec::new();
        let mut remarks = Vec::new();
        let mut expected = Vec::new();
        for block in blocks(&text) {
            restored.extend(COLUMNAR.restore(&block, false).unwrap().0);
            if block.games > 0 {
                read(&block, Depth::Annotations, |game, _| stored.push(described(game))).unwrap();
                read(&block, Depth::Remarks, |_, own| remarks.extend_from_slice(own)).unwrap();
            }
        }
        games.iter().for_each(|game| Remark::of_game(game.lend(), &mut expected));
        let batch = read_text(&chunk(&text), Depth::Annotations, false).1;
        let shown = text.escape_ascii();
        let general: Vec<_> = games.iter().map(|game| described(game.lend())).collect();
        assert!(restored == text && remarks == expected, "{shown}");
        assert_eq!(stored, general, "{shown}");
        assert_eq!(
            batch.games.iter().map(|place| described(batch.game(place))).collect::<Vec<_>>(),
            general,
            "{shown}"
        );
    }
}

#[test]
fn a_forged_block_gives_an_error_or_legal_moves() {
    let mut random = Random::new(1);
    let mut refused = 0;
    for text in [DIALECTS.repeat(5).into_bytes(), Habits::CLEAN.file(3, 4)] {
        let mut block = blocks(&text).remove(0);
        let sound = block.data.clone();
        for _ in 0..1500 {
            block.data.clone_from(&sound);
            (0..1 + random.below(3)).for_each(|_| block.data[random.below(sound.len())] ^= 1 << random.below(8));
            refused += usize::from(block.text().is_err());
            let replay = |game: GameRef, _: &[Remark]| {
                let own = Game::from(game);
                let Ok(mut position) = own.start() else { return };
                for played in own.moves().map_while(|played| played) {
                    position = position.play(played).unwrap();
                }
            };
            let _ = read(&block, pick(&mut random, &[Depth::Mainline, Depth::Remarks, Depth::Annotations]), replay);
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn an_error_names_the_stream() {
    let sound = blocks(DIALECTS.repeat(5).as_bytes()).remove(0);
    for (stream, words) in [
        (0, "stream of columns"),
        (1, "stream of moves"),
        (3, "stream of templates"),
        (4, "stream of runs"),
        (7, "stream of numbers"),
    ] {
        let mut streams: Vec<Vec<u8>> = wire::split(&sound.data, 10).unwrap().into_iter().map(Vec::from).collect();
        streams[stream].truncate(1);
        let error = Block { data: wire::join(&streams), ..sound }.text().unwrap_err().to_string();
        assert!(error.contains("games 1-10") && error.contains(words), "{error}");
    }
}
