//! This build beside another build of plypack. The two take turns, so that both meet the same load.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

const OURS: &str = env!("CARGO_BIN_EXE_plypack");
const ROUNDS: usize = 9;
/// The Open Sicilian at ply 9.
const POSITION: &str = "rnbqkb1r/pp2pppp/3p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R b KQkq -";

/// The best time of each command, whose arguments are parted by commas.
fn best_times<const N: usize>(folder: &Path, commands: [(&str, String); N]) -> Result<[f64; N]> {
    let mut best = [f64::MAX; N];
    for _ in 0..ROUNDS {
        for (best, (program, arguments)) in best.iter_mut().zip(&commands) {
            let clock = Instant::now();
            if !Command::new(program)
                .args(arguments.split(','))
                .current_dir(folder)
                .stdout(Stdio::null())
                .status()?
                .success()
            {
                return Err(format!("{program} {arguments} failed").into());
            }
            *best = best.min(clock.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

pub fn compare(peer: &str, paths: &[PathBuf]) -> Result<()> {
    println!("| file | level | size | compressing | restoring | `--position` | `jsonl` to restoring | second thread |");
    println!("|---|---|{}", "--:|".repeat(6));
    for (path, level) in paths.iter().flat_map(|path| [(path, "default"), (path, "fast")]) {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path();
        fs::copy(path, folder.join("input"))?;
        let compress = |name: &str, threads: u8| format!("compress,-qf,-T{threads},--level,{level},input,-o,{name}");
        let restore = |name: &str, threads: u8| format!("decompress,-qc,-T{threads},{name}");
        let search = |name: &str| format!("cat,-T1,--count,--position,{POSITION},{name}");
        let packing = best_times(
            folder,
            [(peer, compress("theirs", 1)), (OURS, compress("ours", 1)), (OURS, compress("ours", 2))],
        )?;
        let jsonl = "cat,-q,-T1,--format,jsonl,ours".to_owned();
        let reading = best_times(
            folder,
            [(peer, restore("theirs", 1)), (OURS, restore("ours", 1)), (OURS, restore("ours", 2)), (OURS, jsonl)],
        )?;
        let searching = best_times(folder, [(peer, search("theirs")), (OURS, search("ours"))])?;
        let size = fs::metadata(folder.join("ours"))?.len() as f64 / fs::metadata(folder.join("theirs"))?.len() as f64;
        let [compressing, restoring, position] =
            [packing[0] / packing[1], reading[0] / reading[1], searching[0] / searching[1]];
        println!(
            "| {} | {level} | {size:.3} | {compressing:.2} | {restoring:.2} | {position:.1} | {:.2} | {:.2} / {:.2} |",
            path.file_stem().unwrap_or_default().display(),
            reading[3] / reading[1],
            packing[1] / packing[2],
            reading[1] / reading[2],
        );
    }
    Ok(())
}
