//! The container: threads, damage of every kind, and repair.

use std::io::Cursor;

use crate::container::Blocks;
use crate::container::block::Block;
use crate::container::frame::{self, Kind};
use crate::random::Random;
use crate::testing::{Habits, compressed, options, pick, restored};
use crate::{Archive, Error, Input, Level, Loss, Query, Salvage};

const LEVELS: [Level; 3] = [Level::Fast, Level::Default, Level::Best];

fn annotated(games: usize) -> Vec<u8> {
    Habits::CLEAN.annotated().file(3, games)
}

fn salvaged(archive: &[u8]) -> crate::Result<(Vec<u8>, Salvage)> {
    let mut out = Vec::new();
    crate::salvage(Cursor::new(archive), &mut out).map(|report| (out, report))
}

fn frames(archive: &[u8]) -> Vec<&[u8]> {
    let mut rest = archive;
    let next = || {
        let size = frame::size(frame::read(&mut &*rest, 1).unwrap()?.payload.len());
        rest.split_off(..size)
    };
    std::iter::from_fn(next).collect()
}

fn is_damage<T>(result: crate::Result<T>) -> bool {
    matches!(result, Err(Error::Damaged(_) | Error::NotAnArchive))
}

#[test]
fn threads_do_not_change_the_bytes() {
    let text = annotated(150);
    for (level, block_bytes) in [(Level::Default, 4000), (Level::Default, 1 << 20), (Level::Best, 1 << 20)] {
        let one = compressed(&text, &options(level, block_bytes));
        for threads in [2, 7] {
            assert!(compressed(&text, &options(level, block_bytes).threads(threads)) == one);
            let mut back = Vec::new();
            crate::decompress(one.as_slice(), &mut back, threads).unwrap();
            assert!(back == text);
        }
    }
}

#[test]
fn a_game_never_runs_on_into_the_next_input_even_when_repacked() {
    let parts = ["[Event \"A\"]\n\n1. e4", " ", "e4 e5 *", "[Event \"B\"]", "[Site \"C\"] *"];
    let mut archive = Vec::new();
    crate::compress_all(
        parts.map(|part| Ok(Input::new(part.as_bytes()))),
        &mut archive,
        &options(Level::Fast, 1 << 20),
    )
    .unwrap();
    for archive in [compressed(&archive, &options(Level::Default, 1 << 20)), archive] {
        assert_eq!(restored(&archive).unwrap(), parts.concat().as_bytes());
        let archive = Archive::from_reader(Cursor::new(archive)).unwrap();
        assert_eq!(
            archive.games(&Query::default()).map(|found| found.unwrap().game.moves().len()).collect::<Vec<_>>(),
            [1, 2, 0, 0]
        );
    }
}

#[test]
fn repacking_cuts_blocks_anew_and_joins_a_game_that_appends_split() {
    let open = |archive: Vec<u8>| Archive::from_reader(Cursor::new(archive)).unwrap();
    let text = annotated(40);
    let repacked = compressed(&compressed(&text, &options(Level::Default, 1 << 20)), &options(Level::Fast, 5000));
    assert!(restored(&repacked).unwrap() == text && open(repacked).blocks() >= text.len() / 5000);

    let text = b"[Event \"A\"]\n[Site \"?\"]\n\n10. e4 {a b} e5 11. Nf3 1/2-1/2\n\n[Event \"B\"]\n\n1. d4 d5 *\n";
    let sizes =
        |archive| open(archive).games(&Query::default()).map(|found| found.unwrap().game.size()).collect::<Vec<_>>();
    for cut in 0..text.len() {
        let halves = [&text[..cut], &text[cut..]].map(|half| compressed(half, &options(Level::Fast, 1 << 20))).concat();
        let repacked = compressed(&halves, &options(Level::Fast, 1 << 20));
        assert_eq!(restored(&repacked).unwrap(), text);
        let before = sizes(halves);
        let after = sizes(repacked);
        assert!(after == [6, 3] || after == before && !text[cut..].starts_with(b"11. "), "cut at {cut}");
    }
}

#[test]
fn every_flipped_bit_is_noticed_and_mended() {
    for (level, recovery) in [(Level::Fast, 0), (Level::Default, 0), (Level::Fast, 10)] {
        let archive = compressed(&Habits::CLEAN.file(1, 2), &options(level, 100).recovery(recovery));
        for bit in 0..archive.len() * 8 {
            let mut bad = archive.clone();
            bad[bit / 8] ^= 1 << (bit % 8);
            assert!(is_damage(restored(&bad)), "bit {bit}");
            let (mended, report) = salvaged(&bad).unwrap();
            assert!(mended == archive && report.lost.is_empty(), "bit {bit}: {report:?}");
        }
    }
}

#[test]
fn one_flipped_bit_in_each_frame_is_mended() {
    let archive = compressed(&annotated(20), &options(Level::Fast, 2000));
    let mut random = Random::new(1);
    let flip = |frame: &[u8]| {
        let mut frame = frame.to_vec();
        let bit = random.below(frame.len() * 8);
        frame[bit / 8] ^= 1 << (bit % 8);
        frame
    };
    assert_eq!(salvaged(&frames(&archive).into_iter().flat_map(flip).collect::<Vec<_>>()).unwrap().0, archive);
}

#[test]
fn a_cut_is_noticed_except_between_members() {
    let text = Habits::CLEAN.file(1, 3);
    let member = compressed(&text, &options(Level::Fast, 100));
    let archive = member.repeat(2);
    for length in 0..archive.len() {
        let cut = &archive[..length];
        if length == member.len() {
            assert_eq!(restored(cut).unwrap(), text);
        } else {
            assert!(
                is_damage(restored(cut)) && is_damage(Archive::from_reader(Cursor::new(cut.to_vec()))),
                "cut at {length}"
            );
        }
    }
}

#[test]
fn any_damage_is_an_error_and_a_repair_never_hides_a_loss() {
    let text = annotated(8);
    let mut random = Random::new(4);
    let members = [0, 10].map(|recovery| compressed(&text, &options(Level::Fast, 2500).recovery(recovery)));
    for round in 0..1500 {
        let archive = [&members[random.below(2)][..], &members[random.below(2)]].concat();
        let start = random.below(archive.len());
        let end = archive.len().min(start + 1 + random.below(pick(&mut Random::new(round), &[2, 40, 900])));
        let noise: Vec<u8> = (start..end).map(|_| random.below(256) as u8).collect();
        let middle = [noise.clone(), vec![0; end - start], [&noise, &archive[start..end]].concat(), Vec::new()];
        let bad = [&archive[..start], &middle[round as usize % 4], &archive[end..]].concat();
        assert!(bad == archive || is_damage(restored(&bad)), "round {round}");
        let (mended, report) = salvaged(&bad).unwrap();
        assert!(restored(&mended).unwrap() == text.repeat(2) || !report.lost.is_empty(), "round {round}");
    }
}

#[test]
fn dropped_and_swapped_blocks() {
    let games = [1, 2, 3, 4].map(|seed| Habits::CLEAN.file(seed, 1));
    let mut archive = Vec::new();
    crate::compress_all(
        games.iter().map(|game| Ok(Input::new(game.as_slice()))),
        &mut archive,
        &options(Level::Fast, 1),
    )
    .unwrap();
    let parts = frames(&archive);
    assert_eq!(parts.len(), 5);
    for dropped in 0..4 {
        let bad = [&parts[..dropped], &parts[dropped + 1..]].concat().concat();
        assert!(is_damage(restored(&bad)));
        let report = salvaged(&bad).unwrap().1;
        assert_eq!(
            (report.games, report.lost),
            (3, vec![Loss { first: crate::GameNumber::after(dropped as u64), games: Some(1) }])
        );
    }
    let swapped = [parts[2], parts[1], parts[0], parts[3], parts[4]].concat();
    assert!(is_damage(restored(&swapped)));
    assert_eq!(salvaged(&swapped).unwrap().0, archive);
    // Where the file ends early, nothing shows whether more members followed.
    for kept in 0..parts[4].len() - 4 {
        let (mended, report) = salvaged(&[&parts[..4].concat(), &parts[4][..kept]].concat()).unwrap();
        assert!(mended == archive && report.lost == [Loss { first: crate::GameNumber::after(4), games: None }]);
    }
    let (mended, report) = salvaged(&[parts[..4].concat(), vec![7; parts[4].len()]].concat()).unwrap();
    assert!(mended == archive && report.lost.is_empty());
}

#[test]
fn blocks_go_back_to_the_member_whose_index_lists_them() {
    let members = [1, 2].map(|seed| compressed(&Habits::CLEAN.file(seed, 3), &options(Level::Fast, 1)));
    let archive = members.concat();
    let mut parts = frames(&archive);
    parts.swap(0, frames(&members[0]).len());
    assert!(is_damage(restored(&parts.concat())));
    let (mended, report) = salvaged(&parts.concat()).unwrap();
    assert!(mended == archive && report.lost.is_empty(), "{report:?}");
}

#[test]
fn zeros_may_follow_an_archive_but_not_interrupt_it() {
    let text = Habits::CLEAN.file(1, 2);
    let archive = compressed(&text, &options(Level::Fast, 100));
    for zeros in [1, 7, 18, 10240] {
        let padded = [archive.clone(), vec![0; zeros]].concat();
        assert_eq!(restored(&padded).unwrap(), text);
        let info = Archive::from_reader(Cursor::new(padded.clone())).unwrap().info().unwrap();
        assert_eq!((info.summary.games, info.summary.archive_bytes), (2, padded.len() as u64));
        assert_eq!(salvaged(&padded).unwrap().1, Salvage { games: 2, lost: Vec::new(), padding_bytes: zeros as u64 });
        let interrupted = [padded, archive.clone()].concat();
        assert!(is_damage(restored(&interrupted)) && !salvaged(&interrupted).unwrap().1.lost.is_empty());
    }
}

#[test]
fn ten_percent_of_recovery_mends_a_five_percent_burst_anywhere() {
    let archive = compressed(&annotated(40), &options(Level::Fast, 9000).recovery(10));
    let mut random = Random::new(1);
    let burst = archive.len() / 20;
    for start in (0..archive.len()).step_by(3) {
        let mut bad = archive.clone();
        bad.iter_mut().skip(start).take(burst).for_each(|byte| *byte = random.below(256) as u8);
        let (mended, report) = salvaged(&bad).unwrap();
        assert!(mended == archive && report.lost.is_empty(), "burst at {start}: {report:?}");
    }
}

#[test]
fn data_that_is_wrong_behind_its_checksum_is_refused_or_gives_legal_games() {
    let text = annotated(5);
    let mut random = Random::new(9);
    for level in LEVELS {
        let archive = compressed(&text, &options(level, 1 << 20));
        let rounds = 300;
        let mut refused = 0;
        for _ in 0..rounds {
            let mut block = Blocks::new(archive.as_slice()).next_block().unwrap().unwrap();
            let at = random.below(block.data.len());
            block.data[at] ^= 1 + random.below(255) as u8;
            refused += usize::from(block.text().is_err());
            // A search has no checksum to go by.
            let mut writer = crate::container::MemberWriter::new(Vec::new(), block.settings);
            writer.push(block).and_then(|()| writer.finish()).unwrap();
            for found in crate::ArchiveRef::from_slice(&writer.out).unwrap().games(&Query::default()).flatten() {
                let is_legal = |(position, played): (_, Option<_>)| {
                    played.is_none_or(|played| shakmaty::Position::is_legal(&position, played))
                };
                assert!(found.game.positions().zip(found.game.moves()).all(is_legal), "{level:?}, byte {at}");
            }
        }
        assert!(refused > rounds * 3 / 4, "{level:?}: {refused}");
    }
}

#[test]
fn later_versions_ask_for_an_upgrade_and_absurd_claims_are_refused() {
    let framed = |payload: &[u8]| {
        let mut bytes = Vec::new();
        frame::write(crate::container::Version::Three, Kind::LastBlock, payload, &mut bytes);
        restored(&bytes).unwrap_err()
    };
    let mut later = b"\x89PLP\x05\0\0\0\0\0".to_vec();
    crate::container::trailer::append(&mut later, 0);
    for error in [
        restored(&later).unwrap_err(),
        framed(&[99, 1, 0, 0, 0, 0, 0, 0, 0, 0]),
        framed(&[1, 2, 0, 0, 0, 0, 0, 0, 0, 0]),
    ] {
        assert!(matches!(error, Error::Newer(_)) && error.to_string().contains("upgrade"), "{error}");
    }
    let empty = || Block::new(Level::Default.settings(0), b"", Vec::new());
    for block in [Block { text_bytes: 1 << 30, ..empty() }, Block { games: 1 << 20, ..empty() }] {
        assert!(framed(&block.payload()).to_string().contains("limits"));
    }
}

#[test]
fn optional_streams_and_frames_are_skipped_and_others_ask_for_an_upgrade() {
    let text = annotated(3);
    let archive = compressed(&text, &options(Level::Default, 1 << 20));
    for (tag, is_known) in [(101, true), (100, false)] {
        let mut block = Blocks::new(archive.as_slice()).next_block().unwrap().unwrap();
        block.data.extend([tag, 7, 2, 0xaa, 0xbb]);
        let back = block.text();
        assert!(if is_known { back.unwrap().0 == text } else { matches!(back, Err(Error::Newer(_))) });
    }
    let block = frames(&archive)[0].to_vec();
    let index = frames(&archive)[1];
    let mut index = crate::container::index::Index::parse(
        crate::container::Version::Two,
        &frame::read(&mut &*index, 1).unwrap().unwrap().payload,
    )
    .unwrap();
    let mut longer = block;
    frame::write(crate::container::Version::LATEST, Kind::Optional, b"from a later version", &mut longer);
    index.member_bytes = longer.len() as u64;
    longer.extend(index.frame());
    assert!(restored(&longer).unwrap() == text && salvaged(&longer).unwrap().1.lost.is_empty());
}
