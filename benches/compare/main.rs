//! Size and speed of the `plypack` command beside zstd, xz, bzip2 and zpaq, on any folder of PGN.
//!
//! `cargo bench --bench compare -- [FOLDER [CHART.svg]]` prints Markdown tables. Every program runs
//! on one thread, from a file to a file, and what it restores is compared with the input. If
//! `PLYPACK_PEER` names another build of plypack, it prints a table of ratios to that instead.

mod chart;
mod peer;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A program is run again, up to this often, until it has had this many seconds. The best run counts.
const MOST_RUNS: usize = 7;
const ENOUGH_SECONDS: f64 = 1.5;

/// A name, a program, and its arguments to compress and to restore. `IN` and `OUT` stand for the
/// files, and without `OUT` the program writes to standard output.
const TOOLS: [(&str, &str, &str, &str); 8] = [
    ("plypack best", env!("CARGO_BIN_EXE_plypack"), "compress -qc -T1 --level best IN", "decompress -qc -T1 IN"),
    ("plypack", env!("CARGO_BIN_EXE_plypack"), "compress -qc -T1 IN", "decompress -qc -T1 IN"),
    ("plypack fast", env!("CARGO_BIN_EXE_plypack"), "compress -qc -T1 --level fast IN", "decompress -qc -T1 IN"),
    ("zstd -19", "zstd", "-19 -qc -T1 IN", "-dqc IN"),
    ("zstd -3", "zstd", "-3 -qc --single-thread IN", "-dqc IN"),
    ("xz -9e", "xz", "-9e -c -T1 IN", "-dc -T1 IN"),
    ("bzip2 -9", "bzip2", "-9 -c IN", "-dc IN"),
    ("zpaq -m5", "zpaq", "add OUT IN -m5 -t1", "extract IN input -to OUT -t1"),
];

struct Run {
    tool: &'static str,
    bytes: f64,
    compress_seconds: f64,
    restore_seconds: f64,
}

struct Row {
    file: String,
    bytes: f64,
    runs: Vec<Run>,
}

impl Row {
    fn of(&self, tool: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.tool == tool)
    }
}

fn time(folder: &Path, program: &str, arguments: &str, input: &str, output: &str) -> Result<f64> {
    let mut times: Vec<f64> = Vec::new();
    while times.len() < MOST_RUNS && times.iter().sum::<f64>() < ENOUGH_SECONDS {
        let _ = fs::remove_file(folder.join(output));
        let out = if arguments.contains("OUT") { Stdio::null() } else { File::create(folder.join(output))?.into() };
        let words = arguments.split(' ').map(|word| word.replace("IN", input).replace("OUT", output));
        let clock = Instant::now();
        if !Command::new(program).args(words).current_dir(folder).stdout(out).stderr(Stdio::null()).status()?.success()
        {
            return Err(format!("{program} {arguments} failed").into());
        }
        times.push(clock.elapsed().as_secs_f64());
    }
    Ok(times.into_iter().fold(f64::MAX, f64::min))
}

fn measure(path: &Path) -> Result<Row> {
    let (text, scratch) = (fs::read(path)?, tempfile::tempdir()?);
    let (folder, mut runs) = (scratch.path(), Vec::new());
    fs::write(folder.join("input"), &text)?;
    for (tool, program, compress, restore) in TOOLS {
        if Command::new(program).arg("--help").output().is_err() {
            eprintln!("{program} is not installed, and is left out");
            continue;
        }
        let compress_seconds = time(folder, program, compress, "input", "packed.zpaq")?;
        let restore_seconds = time(folder, program, restore, "packed.zpaq", "restored")?;
        if fs::read(folder.join("restored"))? != text {
            return Err(format!("{tool} did not restore {}", path.display()).into());
        }
        runs.push(Run {
            tool,
            bytes: fs::metadata(folder.join("packed.zpaq"))?.len() as f64,
            compress_seconds,
            restore_seconds,
        });
    }
    Ok(Row { file: path.file_stem().unwrap_or_default().display().to_string(), bytes: text.len() as f64, runs })
}

fn table(title: &str, rows: &[Row], tools: usize, cell: impl Fn(&Row, &Run) -> Option<String>) {
    let tools = &TOOLS[..tools];
    println!("\n{title}\n\n| file |{}", tools.iter().map(|(tool, ..)| format!(" {tool} |")).collect::<String>());
    println!("|---|{}", "--:|".repeat(tools.len()));
    for row in rows {
        let cells = tools
            .iter()
            .map(|(tool, ..)| format!(" {} |", row.of(tool).and_then(|run| cell(row, run)).unwrap_or("-".to_owned())));
        println!("| {} |{}", row.file, cells.collect::<String>());
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let folder = arguments.next().unwrap_or("data".to_owned());
    let mut paths = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "pgn"));
    paths.sort();
    if let Ok(peer) = std::env::var("PLYPACK_PEER") {
        return peer::compare(&peer, &paths);
    }
    let rows = paths
        .iter()
        .inspect(|path| eprintln!("{}", path.display()))
        .map(|path| measure(path))
        .collect::<Result<Vec<_>>>()?;
    if rows.is_empty() {
        return Err(format!("{folder} holds no .pgn file").into());
    }
    let all = TOOLS.len();
    table("Bytes:", &rows, all, |_, run| Some(run.bytes.to_string()));
    table("Times smaller than zstd -19:", &rows, 3, |row, run| {
        Some(format!("{:.2}", row.of("zstd -19")?.bytes / run.bytes))
    });
    table("MB of PGN a second, compressing / restoring:", &rows, all, |row, run| {
        Some(format!("{:.1} / {:.1}", row.bytes / 1e6 / run.compress_seconds, row.bytes / 1e6 / run.restore_seconds))
    });
    table("Speed as a share of that of zstd -3 compressing / of zstd -dc:", &rows, 3, |row, run| {
        let zstd = row.of("zstd -3")?;
        Some(format!(
            "{:.3} / {:.3}",
            zstd.compress_seconds / run.compress_seconds,
            zstd.restore_seconds / run.restore_seconds
        ))
    });
    arguments.next().map_or(Ok(()), |path| chart::draw(&rows, &path))
}
