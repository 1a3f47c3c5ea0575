//! Standard error: progress, summaries, warnings and errors.

use std::fmt::Display;
use std::io::{self, Write};

use crate::archive::Summary;
use clap::Args;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

#[derive(Args, Clone, Copy)]
pub struct Console {
    /// Print errors only
    #[arg(short, long, global = true)]
    pub quiet: bool,
    #[arg(skip)]
    only_warns: bool,
    /// How many threads to use [default: all cores]
    #[arg(short = 'T', long, global = true, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub threads: usize,
}

/// Text that cannot steer a terminal.
pub fn harmless(text: impl Display) -> String {
    text.to_string()
        .chars()
        .map(
            |letter| {
                if letter.is_control() && letter != '\n' {
                    letter.escape_debug().to_string()
                } else {
                    letter.to_string()
                }
            },
        )
        .collect()
}

fn print(text: impl Display) {
    // There is nowhere to say that standard error is closed.
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

pub fn complain(error: impl Display) {
    print(format_args!("plypack: {error}"));
}

/// Such as `1 game` or `2,048 games`.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

pub fn games(count: u64) -> String {
    counted(count, "game", "games")
}

/// Games, sizes, ratio and bits per ply.
pub fn describe(summary: &Summary) -> String {
    let pgn = summary.pgn_bytes;
    let archive = summary.archive_bytes;
    let sizes = format!(
        "{}, {} bytes of PGN in {}, ratio {:.2}",
        games(summary.games),
        HumanCount(pgn),
        HumanCount(archive),
        pgn as f64 / archive.max(1) as f64
    );
    if summary.plies == 0 || summary.mainline_bytes == 0 {
        sizes
    } else {
        format!("{sizes}, moves {:.2} bits per ply", summary.mainline_bytes as f64 * 8.0 / summary.plies as f64)
    }
}

impl Console {
    pub fn quietened(self) -> Self {
        Self { quiet: true, ..self }
    }

    pub fn with_warnings_only(self) -> Self {
        Self { only_warns: true, ..self }
    }

    pub fn say(&self, text: impl Display) {
        if !self.quiet && !self.only_warns {
            print(text);
        }
    }

    pub fn warn(&self, text: impl Display) {
        if !self.quiet {
            print(format_args!("plypack: warning: {text}"));
        }
    }

    /// From now on, says so whenever a server is waited for.
    pub fn tell_of_waiting(self) {
        crate::files::RemoteFile::while_waiting(move |warning| {
            warning.inspect(|warning| self.warn(warning));
            Ok(())
        });
    }

    pub fn summarise(&self, subject: impl Display, summary: &Summary) {
        summary.warnings.iter().for_each(|warning| self.warn(warning));
        self.say(format_args!("{subject}: {}", describe(summary)));
    }

    /// A bar for reading `bytes`, if that is known. It shows on a terminal only.
    pub fn progress(&self, bytes: Option<u64>) -> ProgressBar {
        let (bar, template) = match bytes {
            Some(bytes) => (ProgressBar::new(bytes), "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left"),
            None => (ProgressBar::new_spinner(), "{spinner} {bytes}, {bytes_per_sec}"),
        };
        self.styled(bar, template)
    }

    pub fn progress_in_games(&self) -> ProgressBar {
        self.styled(ProgressBar::new(0), "{wide_bar} {human_pos}/{human_len} games, {eta} left")
    }

    fn styled(&self, bar: ProgressBar, template: &str) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear)
    }
}

/// Whether standard output shows colours, and the user has not asked for none.
pub fn in_colour() -> bool {
    io::IsTerminal::is_terminal(&io::stdout()) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
