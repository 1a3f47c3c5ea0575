use super::name::Name;
use super::{Seen, Signature};
use crate::{Encoding, Game};

#[test]
fn names_that_can_be_one_person() {
    let name = |text: &str| Name::new(text.as_bytes(), Encoding::default()).unwrap();
    for (one, other, fit) in [
        ("Wang,H", "Wang, Hao", true),
        ("Wang,H", "Hao Wang", true),
        ("Wang,H", "Wang,Y", false),
        ("Wang, Hao", "Hao, W", false),
        ("Wang, Hao", "Wang, Haoran", false),
        ("Zhou Wenlu", "Zhou, Wenlu", true),
        ("Zephyr dev", "Orca dev", false),
        ("Aldor,B1", "Aldor, Bo", true),
        ("Aldor,B1", "Aldor,B2", false),
        ("Aldor2,Bo", "Aldor, Bo", true),
        ("Zhou Wenlu2", "Zhou, Wenlu", true),
        ("Zhou Wenlu2", "Zhou Wenlu1", false),
        ("Zephyr dev2", "Zephyr dev", false),
        ("Aldor,BJ", "Aldor, Bo Johan", true),
        ("ÅLDOR, BO", "Bo Aldor (SWE)", true),
        ("Bo Aldor (SWE)", "Ulf Brisk (SWE)", false),
        ("Aldor", "Aldor, Bo", true),
        ("Bo", "Aldor, Bo", false),
        ("O'Tarn, Xiang-Zhi", "OTarn, Xiangzhi", true),
        ("Orca 1.10", "Orca 11.0", false),
        ("Orca 16", "Orca 16.1", false),
        ("pebble_fox", "pebble", false),
    ] {
        assert_eq!([name(one).fits(&name(other)), name(other).fits(&name(one))], [fit; 2], "{one} and {other}");
    }
    let [one, other] = [b"M\xfcller", b"M\xf6ller"].map(|name| Name::new(name, Encoding::default()).unwrap());
    assert!(!one.fits(&other));
}

/// The places of the games that stay. Each is given as its tags, with `;` between them, and its notes.
fn staying(games: &[(&str, &str)]) -> Vec<u64> {
    let mut seen = Seen::default();
    let mut kept = Vec::new();
    seen.begin_reading_ahead();
    for (number, (tags, notes)) in (0..).zip(games) {
        let tags: String = tags
            .split(';')
            .filter_map(|tag| tag.split_once('='))
            .map(|(name, value)| format!("[{name} \"{value}\"]\n"))
            .collect();
        let game =
            Game::from_pgn(format!("{tags}[Annotator \"?\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 {notes} *").as_bytes())
                .unwrap();
        kept.extend(seen.insert(number, Signature::of(Game::lend(&game), None, Encoding::default())).then_some(number));
    }
    let replaced = seen.end_reading_ahead();
    kept.retain(|number| !replaced.contains(number));
    kept
}

#[test]
fn what_tells_games_apart() {
    for (one, other, same) in [
        ("Result=1-0", "Result=*", true),
        ("Result=1-0", "Result=0-1", false),
        ("Date=2023.??.??", "Date=2023-07-09", true),
        ("Date=2023.07.09", "UTCDate=2023.07.10", false),
        ("Date=2023.07.09;UTCDate=2023.07.09", "Date=2023.07.09;UTCDate=2023.07.10", false),
        ("Date=01/02/2024", "Date=03/04/2024", false),
        ("Round=03", "Round=3.1", true),
        ("Round=3.2", "Round=3.1", false),
        ("Time=10:02", "Time=10:02:30", true),
        ("EndTime=10:02:31 PDT", "EndTime=10:02:30 PDT", false),
        ("Link=https://example.org/1", "Link=http://www.example.org/1", true),
        ("Link=https://example.org/a", "Link=https://example.org/A", false),
        ("Event=Open", "Event=Open A", false),
        ("Event=Open;Date=2023.07.09", "Event=Open A;Date=2023.07.09", true),
        ("Event=Open;Date=2023.07.??", "Event=Open A;Date=2023.07.09", false),
        ("White=Aldor,Hi;WhiteFideId=17", "White=Aldor, Hilma;WhiteFideId=17", true),
        ("White=Aldor,Hi;WhiteFideId=0", "White=Aldor, Hilma;WhiteFideId=0", false),
        ("White=Aldor,Hi;BlackFideId=17", "White=Aldor, Hilma;BlackFideId=17", false),
        ("White=Aldor, Bo;WhiteFideId=17", "White=Aldor, Bo;WhiteFideId=18", false),
        ("White=a;Site=https://lichess.org/abcdefgh", "White=b;Site=https://lichess.org/abcdefgh", true),
        ("White=a;Site=https://lichess.org/analysis", "White=b;Site=https://lichess.org/analysis", false),
        ("White=a;Link=https://example.org/analysis", "White=b;Link=https://example.org/analysis", false),
        ("White=a;Site=https://example.org/game/7", "White=b;Link=https://example.org/game/7", true),
        ("White=a;Site=https://example.org/open2024", "White=b;Site=https://example.org/open2024", false),
        (
            "White=a;Site=lichess.org/broadcast/open/round-1/abcdefgh",
            "White=b;Site=lichess.org/broadcast/open/round-1/abcdefgh",
            false,
        ),
        ("White=Zephyr;Black=Zephyr dev", "White=Zephyr dev;Black=Zephyr", false),
    ] {
        assert_eq!(staying(&[(one, ""), (other, "")]).len() == 1, same, "{one} and {other}");
    }
}

#[test]
fn a_vague_copy_stands_for_one_game_only() {
    assert_eq!(
        staying(&[("White=Wang", ""), ("White=Wang,H", ""), ("White=Wang,Y", ""), ("White=Hao Wang", "")]),
        [0, 2]
    );
}

#[test]
fn notes_are_never_lost() {
    let games = |notes: &[&'static str]| staying(&notes.iter().map(|notes| ("", *notes)).collect::<Vec<_>>());
    assert_eq!(games(&["", "{a b}", "{ a\nb }", ""]), [1]);
    assert_eq!(games(&["{a}", "{b}", "(3... d6)", "(3... d6 4. d4)", "{a} {b}"]), [3, 4]);
    assert_eq!(games(&["{[%clk 0:01:00]}", "{[%eval 0.3] [%clk 0:01:00]}", "{[%clk 0:01:01]}"]), [1, 2]);
}

#[test]
fn what_is_known_of_a_game_is_never_lost() {
    let games = |tags: &[&'static str]| staying(&tags.iter().map(|tags| (*tags, "")).collect::<Vec<_>>());
    assert_eq!(games(&["", "White=Aldor;Result=1-0"]), [1]);
    assert_eq!(games(&["White=Aldor", "Black=Brisk", "Result=1-0"]), [0, 1, 2]);
    assert_eq!(games(&["White=Aldor", "White=Aldor;WhiteElo=2100", "White=Aldor;ECO=C70"]), [1]);
    assert_eq!(staying(&[("", "{a}"), ("White=Aldor", "")]), [0, 1]);
}

#[test]
fn a_renamed_player_is_found_in_a_crowd() {
    let game = |name: &str, number| format!("White={name} {number};WhiteFideId={}", number + 1);
    let tags: Vec<_> = ["Old", "New"].iter().flat_map(|name| (0..300).map(move |number| game(name, number))).collect();
    assert!(staying(&tags.iter().map(|tags| (tags.as_str(), "")).collect::<Vec<_>>()).into_iter().eq(0..300));
}

#[test]
fn copies_are_found_in_a_crowd() {
    for tag in ["Round=1.#", "White=Player #", "Link=#"] {
        let tags: Vec<_> = ["Black=Aldor, Bo;", "Black=Aldor,B;"]
            .iter()
            .flat_map(|black| (0..500).map(move |number| format!("{black}{}", tag.replace('#', &number.to_string()))))
            .collect();
        assert!(
            staying(&tags.iter().map(|tags| (tags.as_str(), "")).collect::<Vec<_>>()).into_iter().eq(0..500),
            "{tag}"
        );
    }
}
