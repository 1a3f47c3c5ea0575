//! Reading: random games in random styles, random edits, and cases that have one right answer.

use shakmaty::variant::Variant;

use crate::random::Random;
use crate::testing::{Habits, compressed, games, options, pick};
use crate::{Cause, Level};

#[test]
fn random_games_in_random_styles_are_read_right() {
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let mut habits = Habits::random(&mut random);
        let mut text = String::new();
        let mut expected = Vec::new();
        for _ in 0..8 {
            let (game, moves) = habits.game(&mut random, &Variant::ALL);
            text += &game;
            expected.push((moves, game));
            habits = if seed % 3 == 0 { Habits::random(&mut random) } else { habits };
        }
        let options =
            options(pick(&mut random, &[Level::Fast, Level::Default, Level::Best]), pick(&mut random, &[300, 1 << 20]));
        let read = games(text.as_bytes(), &options);
        assert_eq!(read.len(), expected.len(), "{text}");
        for (game, (moves, text)) in read.iter().zip(expected) {
            assert_eq!(game.problem(), None, "{text}");
            assert_eq!(game.moves().flatten().collect::<Vec<_>>(), moves, "{text}");
        }
    }
}

#[test]
fn random_edits_come_back_exactly() {
    let scraps: [&[u8]; 20] = [
        b"{",
        b"}",
        b"(",
        b")",
        b"[",
        b"]",
        b"\"",
        b"\n",
        b"\r",
        b"\n\n",
        b";",
        b"\n%",
        b" 1-0 ",
        b" -- ",
        b"\\",
        b"\0",
        b"\xff",
        b"1.",
        b" ",
        b"[Event \"?\"]",
    ];
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let mut text = Habits::random(&mut random).file(seed, 3);
        for _ in 0..1 + random.below(12) {
            let start = random.below(text.len() + 1);
            let end = text.len().min(start + pick(&mut random, &[0, 0, 1, 3, 60]));
            text.splice(start..end, pick(&mut random, &scraps).iter().copied());
        }
        games(&text, &options(Level::Fast, pick(&mut random, &[200, 1 << 20])));
    }
}

#[test]
fn any_byte_in_a_tag_or_a_comment_of_a_regular_game_comes_back() {
    for (byte, escape) in (0..=255).flat_map(|byte| [(byte, &b""[..]), (byte, b"\\")]) {
        let parts: [&[u8]; 4] =
            [b"[White \"Anna\"]\n[Event \"a", b"Ab\"]\n[Si", b"te \"?\"]\n\n1. e4 {c", b"d} 1... e5 *\n\n"];
        for place in 1..parts.len() {
            let text = [&parts[..place].concat(), escape, &[byte], &parts[place..].concat()].concat();
            games(&text, &options(Level::Fast, 1 << 20));
        }
    }
}

#[test]
fn games_without_tags_or_numbers_are_cut_into_blocks() {
    let mut chunker = super::Chunker::new(&b"e4 e5 *\nNf3 d5 1-0\nd4 *\n"[..], 10);
    assert_eq!(chunker.next_chunk().unwrap().unwrap().text, b"e4 e5 *\n");
}

#[test]
fn the_game_after_an_oversize_one_is_found_wherever_it_starts() {
    let next = b"[Event \"next\"]\n\n1. f4 *\n";
    for past_the_limit in 0..5 {
        let mut text = b"[Event \"long\"]\n\n1. e4 {".to_vec();
        text.resize(super::MAX_CHUNK_BYTES + past_the_limit - 4, b'x');
        text.extend([&b"} *\n\n"[..], next].concat());
        let mut chunker = super::Chunker::new(text.as_slice(), 1 << 21);
        let last = std::iter::from_fn(|| chunker.next_chunk().unwrap()).last().unwrap();
        assert!(!(last.holds == super::Holds::Oversize) && last.text.ends_with(next), "{past_the_limit}");
    }
}

#[test]
fn a_small_input_takes_little_memory() {
    assert!(super::Chunker::new(&b"1. e4 *\n"[..], 1 << 21).next_chunk().unwrap().unwrap().text.capacity() < 100);
}

#[test]
fn a_habit_costs_little() {
    let options = options(Level::Default, 1 << 20);
    let clean = compressed(&Habits::CLEAN.file(5, 60), &options).len();
    for seed in 0..40 {
        let mut habits = Habits::random(&mut Random::new(seed));
        habits.annotations = false;
        let size = compressed(&habits.file(5, 60), &options).len();
        assert!(size * 100 < clean * 102, "{size} bytes against {clean} with {habits:?}");
    }
}

#[test]
fn wrapping_within_comments_costs_little() {
    let clean = include_str!("../../data/sample.pgn");
    let mut wrapped = String::new();
    let mut column = 0;
    for line in clean.lines() {
        for word in line.split(' ') {
            let fits = line.starts_with('[') || column + word.len() < 79;
            wrapped += if column == 0 {
                ""
            } else if fits {
                " "
            } else {
                "\n"
            };
            wrapped += word;
            column = if column > 0 && fits { column + 1 } else { 0 } + word.len();
        }
        wrapped.push('\n');
        column = 0;
    }
    let [clean, wrapped] =
        [clean, &wrapped].map(|text| compressed(text.as_bytes(), &options(Level::Default, 1 << 20)).len());
    assert!(wrapped * 100 < clean * 101, "{wrapped} bytes against {clean}");
}

#[test]
fn bounds_moves_and_problems() {
    use Cause::*;
    let next = "\n\n[Event \"B\"]\n\n1. d4 {fine} d5 *\n";
    let cases: &[(&str, usize, Option<Cause>)] = &[
        ("1. e4 e5 2. Nf3!? N Nc6 ± 3. Bb5+- a6 (=) *", 6, None),
        ("1.e4 d5 2.e:d5 Q:d5 3.nc3 Qd5-e5† 4.Bf1e2 *", 7, None),
        ("1. e4 {quoting\n\n[Event \"x\"]\n1-0} e5 *", 2, None),
        ("1) e4 e5 --+ 2) Nf3 *", 3, None),
        ("1. e4 ( 1. d4 d5 1-0 ) e5 1 - 0", 2, None),
        ("1. e4 e5 2. Nf3 White resigns 1-0", 3, Some(UnknownWord)),
        ("1. e4 d5 2. d5 *", 2, Some(IllegalMove)),
        ("1. e4 f6 2. Qh5+ -- *", 3, Some(IllegalMove)),
        ("1. Nf3 d5 2. d3 e5 3. Nd2 *", 4, Some(AmbiguousMove)),
        ("1. e4 e5 {never closed 2. Nf3 *", 2, Some(UnclosedComment)),
        ("1. e4 e5 (1... c5 2. Nf3 *", 2, Some(UnclosedVariation)),
        ("1. e4 (1. e5 (1. d4) d5) e5 *", 2, Some(BadVariation)),
        ("(1. d4) 1. e4 e5 *", 2, Some(BadVariation)),
        ("1. e4 ) e5 *", 2, Some(StrayParenthesis)),
        ("[FEN \"7k/P7/8/8/8/8/8/K7 w\"]\n1. a8 *", 0, Some(AmbiguousMove)),
        ("[FEN \"7k/P7/8/8/8/8/8/K7 w\"]\n1. a8(N) *", 1, None),
        ("[FEN \"8/8/8/8\"]\n1. e4 *", 0, Some(BadFen)),
        ("[Variant \"Duck\"]\n1. e4 *", 0, Some(UnknownVariant)),
        ("[Site \"C:\\games\\\"]\n1. e4 *", 1, None),
        ("[Site \"a\rb\"]\n\n1. e4 *", 0, Some(UnknownWord)),
        ("[Site \"cut\n1. e4 *", 1, Some(BrokenTag)),
    ];
    for &(text, plies, cause) in cases {
        let read = games(format!("[Event \"A\"]\n{text}{next}").as_bytes(), &options(Level::Fast, 1 << 20));
        let found: Vec<_> =
            read.iter().map(|game| (game.moves().len(), game.problem().map(|problem| problem.cause))).collect();
        assert_eq!(found, [(plies, cause), (2, None)], "{text}");
    }
}

#[test]
fn move_one_starts_a_new_game_even_without_a_result() {
    for text in ["[Event \"A\"]\n\n1. e4 e5\n\n1. d4 d5 *", "1. e4 e5\n1. d4 d5"] {
        let read = games(text.as_bytes(), &options(Level::Fast, 1 << 20));
        assert_eq!(read.iter().map(|game| game.moves().len()).collect::<Vec<_>>(), [2, 2], "{text}");
    }
}

#[test]
fn nesting_past_the_limit_spares_the_mainline() {
    for (depth, cause) in [(1000, None), (1001, Some(Cause::TooDeep))] {
        let text = format!("1. e4 {}{} e5 *", "(1. d4 ".repeat(depth), ")".repeat(depth));
        let game = &games(text.as_bytes(), &options(Level::Fast, 1 << 20))[0];
        assert_eq!((game.moves().len(), game.problem().map(|problem| problem.cause)), (2, cause));
    }
}

/// pgn-reader and the writer of plain games are quick paths, beside the lenient reader and the writer of segments.
#[test]
fn quick_paths_agree_with_the_general_ones() {
    use super::layout::style::StyleOption;
    use super::{Fitter, Layout, Reader, Style, Writer, has_two_texts, read_games};

    let mut random = Random::new(1);
    let mut writer = Writer::default();
    for seed in 0..3000 {
        let mut text =
            b"[Event \"a\"]\n[Site \"b\"]\n\n1. e4 {c} 1... e5 2. Nf3 Nc6 {d} {e} 3. Bc4 Nf6 4. O-O *\n\n".repeat(2);
        let at = random.below(text.len());
        text.splice(at..at + random.below(2), [pick(&mut random, b" \n\r\t{}()[]\"\\.;%$0")].repeat(random.below(3)));
        let mut fitter = Fitter::default();
        let mut reader = Reader::new(&text, &mut fitter);
        for (end, game) in read_games(&text) {
            let mut entry = reader.next().unwrap();
            writer.restore_line_breaks(&mut entry.game, &entry.layout).unwrap();
            let is_same = entry.game.tags().eq(game.tags()) && entry.game.walk().eq(game.walk());
            assert!(is_same && reader.offset == end && entry.game.problem == game.problem, "{}", text.escape_ascii());

            let change = |style: Style, _| {
                let option = pick(&mut random, &StyleOption::ALL);
                style.with(option, random.below(option.count().unwrap_or(99)) as u8)
            };
            let layout = Layout { style: (0..6).fold(Style::default(), change), patches: Vec::new() };
            let mut plain = Vec::new();
            let mut patched = Vec::new();
            writer.write(&game, &layout, &mut plain).unwrap();
            writer.write_patched(&game, &layout, &mut patched, |_, _| ()).unwrap();
            assert!(plain == patched || has_two_texts(&game, layout.style), "seed {seed}: {layout:?}");
        }
    }
}
