//! No change to an index changes an answer. The input is places in the index, each with a byte to XOR there.
#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;

use plypack::{ArchiveRef, Filter, MovesPattern, Query};

static FILES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("a.plp"), include_bytes!("../../../data/sample.pgn"));
    for (part, level) in text.chunks(8000).zip([plypack::Level::Fast, plypack::Level::Default]) {
        let options = plypack::Options::default().level(level);
        plypack::append(&path, [Ok(plypack::Input::new(part))], &options).unwrap();
    }
    plypack::build_index(&path, 1, &Default::default(), |_, _| ()).unwrap();
    [path, folder.path().join("a.plp.index")].map(|path| std::fs::read(path).unwrap())
});

fn answers(archive: &ArchiveRef) -> String {
    let count = |filter: &str| archive.count(&Query::default().filter(filter.parse::<Filter>().unwrap()).threads(1)).unwrap();
    let tree = archive.tree(&Query::default().threads(1), &"1. e4".parse::<MovesPattern>().unwrap().position()).unwrap();
    format!("{:?} {tree:?}", ["moves('1. d4')", "material('KQ*R*B*N*P*vKR*B*N*P*')", "pattern('8/8/8/8/3P4/8/8/8')"].map(count))
}

libfuzzer_sys::fuzz_target!(|changes: &[u8]| {
    let [archive, index] = &*FILES;
    let (mut changed, (changes, rest)) = (index.clone(), changes.as_chunks());
    for &[low, high, bits] in changes {
        changed[usize::from(u16::from_le_bytes([low, high])) % index.len()] ^= bits;
    }
    changed.truncate(rest.first_chunk().map_or(index.len(), |&length| u16::from_le_bytes(length).into()));
    let open = || ArchiveRef::from_slice(archive).unwrap();
    assert_eq!(answers(&open().with_index(Cursor::new(changed))), answers(&open()));
});
