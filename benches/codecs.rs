//! The move codecs beside chess-huffman and Aix, and replaying an archive beside zstd and pgn-reader.
//!
//! `cargo bench --bench codecs` uses `data/sample.pgn`. Set `PLYPACK_BENCH_PGN` for another file.
#![allow(missing_docs)]

use std::hint::black_box;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::time::Duration;

use aix_chess_compression::{CompressionLevel, Decode, Decoder, Encode, Encoder};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use plypack::shakmaty::variant::VariantPosition;
use plypack::shakmaty::{Chess, Move, Position};
use plypack::{Archive, Codec, Level, Options, Query};

/// Enough plies to outgrow the caches and the branch predictor, and few enough for quick samples.
const MOST_GAMES: usize = 2000;

fn pgn() -> Vec<u8> {
    std::fs::read(std::env::var_os("PLYPACK_BENCH_PGN").unwrap_or("data/sample.pgn".into())).expect("a PGN file")
}

fn compressed(pgn: &[u8], level: Level) -> Vec<u8> {
    let mut archive = Vec::new();
    plypack::compress(pgn, &mut archive, &Options::default().level(level)).expect("an archive");
    archive
}

fn open(archive: &[u8]) -> Archive {
    Archive::from_reader(Cursor::new(archive.to_vec())).expect("an archive")
}

/// Measures one codec. `decode` is given the number of plies, and is first checked.
fn codec<E>(
    criterion: &mut Criterion,
    name: &str,
    games: &[Vec<Move>],
    encode: impl Fn(&[Move]) -> E,
    decode: impl Fn(&E, usize) -> Vec<Move>,
) {
    let encoded: Vec<E> = games.iter().map(|moves| encode(moves)).collect();
    assert!(encoded.iter().zip(games).all(|(encoded, moves)| decode(encoded, moves.len()) == *moves));
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(games.iter().map(|moves| moves.len() as u64).sum()));
    group.bench_function("encode", |bencher| {
        bencher.iter(|| games.iter().for_each(|moves| drop(black_box(encode(moves)))))
    });
    group.bench_function("decode", |bencher| {
        bencher.iter(|| {
            encoded.iter().zip(games).for_each(|(encoded, moves)| drop(black_box(decode(encoded, moves.len()))))
        })
    });
}

fn codecs(criterion: &mut Criterion) {
    let (archive, start) = (open(&compressed(&pgn(), Level::Fast)), Chess::default());
    let found = archive.games(&Query::default()).map(|found| found.expect("a game").game);
    let ordinary = found.filter(|game| game.position(0) == Some(VariantPosition::default()));
    let games: Vec<Vec<Move>> = ordinary.filter_map(|game| game.moves().collect()).take(MOST_GAMES).collect();
    for ours in [Codec::Plain, Codec::Piece, Codec::Model, Codec::Lookahead, Codec::Columnar] {
        let encode = |moves: &[Move]| ours.encode(&start, moves).expect("legal moves");
        codec(criterion, ours.name(), &games, encode, |encoded, plies| {
            ours.decode(&start, &encoded.bytes, plies).expect("moves")
        });
    }
    let encode = |moves: &[Move]| chess_huffman::encode_game(moves).expect("legal moves");
    codec(criterion, "chess-huffman", &games, encode, |encoded, _| {
        let mut decoder = chess_huffman::MoveByMoveDecoder::new(encoded);
        std::iter::from_fn(|| decoder.next_move()).map(|played| played.expect("a move")).collect()
    });
    let encode = |moves: &[Move]| {
        let mut encoder = Encoder::new(CompressionLevel::Medium);
        moves.iter().for_each(|&played| encoder.encode_move(played).expect("a legal move"));
        encoder.finish()
    };
    codec(criterion, "aix-medium", &games, encode, |encoded, _| {
        let mut decoder = Decoder::new(encoded);
        std::iter::from_fn(|| decoder.next_move()).map(|played| played.expect("a move")).collect()
    });
}

struct Replay;

impl pgn_reader::Visitor for Replay {
    type Tags = ();
    type Movetext = Chess;
    type Output = Option<Chess>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output, Chess> {
        ControlFlow::Continue(Chess::default())
    }

    fn san(&mut self, position: &mut Chess, san: pgn_reader::SanPlus) -> ControlFlow<Self::Output> {
        let Ok(played) = san.san.to_move(position) else { return ControlFlow::Break(None) };
        position.play_unchecked(played);
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, position: Chess) -> Self::Output {
        Some(position)
    }
}

/// From compressed bytes to each game's final position, on one thread.
fn replay(criterion: &mut Criterion) {
    let (pgn, mut group) = (pgn(), criterion.benchmark_group("replay"));
    group.throughput(Throughput::Bytes(pgn.len() as u64));
    let (archive, query) = (open(&compressed(&pgn, Level::Fast)), Query::default().mainline_only());
    group.bench_function("plypack-fast", |bencher| {
        bencher.iter(|| {
            archive
                .games(&query)
                .map(|found| found.expect("a game").game)
                .for_each(|game| _ = black_box(game.position(game.moves().len())))
        });
    });
    let packed = zstd::encode_all(pgn.as_slice(), 3).expect("zstd");
    group.bench_function("zstd-pgn-reader", |bencher| {
        bencher.iter(|| {
            let mut reader = pgn_reader::Reader::new(zstd::Decoder::new(packed.as_slice()).expect("zstd"));
            while black_box(reader.read_game(&mut Replay).expect("PGN")).is_some() {}
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = codecs, replay
}
criterion_main!(benches);
