//! Makes the prefix codes of the columnar codec, from how often each symbol comes in each context.

use std::path::Path;

use super::corpus::{Progress, each_text};
use crate::codec::columnar::codes::{LONGEST, PIECE, SYMBOLS, TARGET};
use crate::codec::columnar::count_symbols;
use crate::error::Result;

/// No file gives more chunks of 2 MiB than this, so that the large ones do not drown the rest.
const CHUNKS_PER_FILE: usize = 16;

/// The optimal code lengths, of at most [`LONGEST`] bits, for symbols with these weights. The method is package-merge.
fn widths(weights: &[u64]) -> Vec<u8> {
    let leaves: Vec<(u64, Vec<usize>)> =
        weights.iter().enumerate().map(|(symbol, &weight)| (weight, vec![symbol])).collect();
    let mut level = Vec::<(u64, Vec<usize>)>::new();
    let mut widths = vec![0; weights.len()];
    for _ in 0..LONGEST {
        let packages = level.chunks_exact(2).map(|pair| (pair[0].0 + pair[1].0, [&pair[0].1[..], &pair[1].1].concat()));
        level = leaves.iter().cloned().chain(packages).collect();
        level.sort_by_key(|(weight, _)| *weight);
    }
    level
        .iter()
        .take((2 * weights.len()).saturating_sub(2))
        .flat_map(|(_, symbols)| symbols)
        .for_each(|&symbol| widths[symbol] += 1);
    widths
}

pub(super) fn learn(corpus: &Path, progress: Progress) -> Result<Vec<u8>> {
    let mut counts = [PIECE.contexts(), TARGET.contexts()].map(|contexts| vec![[0; SYMBOLS]; contexts]);
    let mut files = Vec::new();
    each_text(corpus, 2 << 20, |file, chunk| {
        count_symbols(&chunk, &mut counts);
        files.push(file);
        Ok(files.iter().filter(|&&other| other == file).count() < CHUNKS_PER_FILE)
    })?;
    progress(format!("codes: {} plies", counts[0].as_flattened().iter().map(|&count| u64::from(count)).sum::<u64>()));
    // Every symbol counts as having come twice more, which evens out the rare contexts.
    let of_context = |counts: &[u32; SYMBOLS], symbols: &mut dyn Iterator<Item = usize>| {
        widths(&symbols.map(|symbol| u64::from(counts[symbol]) + 2).collect::<Vec<_>>())
    };
    let pieces =
        counts[0].iter().enumerate().flat_map(|(context, counts)| of_context(counts, &mut PIECE.symbols(context)));
    let targets =
        counts[1].iter().enumerate().flat_map(|(context, counts)| of_context(counts, &mut TARGET.symbols(context)));
    Ok(pieces
        .chain(targets)
        .collect::<Vec<u8>>()
        .chunks(2)
        .map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0))
        .collect())
}
