//! No archive makes a reader panic or hang, also when its trailers are made to hold.
#![no_main]

use std::io::{Cursor, sink};

use plypack::repair::coins::syndrome_of_bytes;
use plypack::{Archive, Query};

fn renew_trailer(covered: &mut [u8]) {
    let end = covered.len() - 8;
    let checksum = crc32fast::hash(&covered[..end]);
    covered[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
    let syndrome = syndrome_of_bytes(&covered[..end + 4]) as u32;
    covered[end + 4..].copy_from_slice(&syndrome.to_le_bytes());
}

fn renew_trailers(mut rest: &mut [u8]) -> Option<()> {
    loop {
        let header = rest.split_off_mut(..18)?;
        renew_trailer(header);
        renew_trailer(rest.split_off_mut(..u32::from_le_bytes(header[6..10].try_into().ok()?) as usize + 8)?);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = plypack::diagnose(Cursor::new(bytes));
    let mut bytes = bytes.to_vec();
    renew_trailers(&mut bytes);
    let _ = plypack::decompress(bytes.as_slice(), sink(), 1);
    let _ = plypack::salvage(Cursor::new(&bytes), sink());
    if let Ok(archive) = Archive::from_reader(Cursor::new(bytes)) {
        let _ = archive.info();
        let _ = archive.count(&Query::default().condition("WhiteElo>1500".parse().unwrap()).threads(1));
        let _ = archive.count(&Query::default().position("8/8/8/8/8/8/8/8".parse().unwrap()).threads(1));
        for game in archive.games(&Query::default()).flatten().take(20).map(|found| found.game) {
            let _ = (game.readings(), game.doubts(), game.problem(), game.to_pgn());
        }
    }
});
