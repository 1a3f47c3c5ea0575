//! The commands, and what they all share.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::console::Console;
use super::{append, bench, cat, compress, decompress, index, info, record, repair, show, token, tree, verify};
use crate::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// A chess game recorder and byte-exact PGN compressor
///
/// Without a command it is a filter from standard input to standard output, as tar -I expects. With -c,
/// and -dc to restore, it also takes files.
#[derive(Parser)]
#[command(
    name = "plypack",
    version,
    after_help = "Examples:
  plypack compress games.pgn
  plypack cat games.pgn.plp --where 'Player~carlsen' --count
  plypack decompress games.pgn.plp -c | less
  tar -I plypack -cf games.tar.plp games/

Exit codes: 0 done, 1 could not be done, 2 wrong arguments, 3 damaged or not an archive, 141 output cut short"
)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Without a command: restore instead of compress
    #[arg(short, long)]
    decompress: bool,
    #[command(flatten)]
    console: Console,
}

/// `plypack -c FILE` and `plypack -dc FILE`, as with gzip. Apart from [`Arguments`], so that a
/// mistyped command is not taken for a file.
#[derive(Parser)]
struct Filter {
    #[arg(short = 'c', long, required = true)]
    stdout: bool,
    #[arg(short, long)]
    decompress: bool,
    files: Vec<PathBuf>,
    #[command(flatten)]
    console: Console,
}

pub fn run(words: &[std::ffi::OsString]) -> Result<()> {
    match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments.run(),
        Err(error) => {
            let Ok(Filter { decompress, files, console, .. }) = Filter::try_parse_from(words) else { error.exit() };
            filter(decompress, files, console)
        }
    }
}

fn filter(decompress: bool, files: Vec<PathBuf>, console: Console) -> Result<()> {
    let console = &console.quietened();
    if decompress {
        decompress::Decompress::filter(files).run(console)
    } else {
        compress::Compress::filter(files).run(console)
    }
}

#[derive(Subcommand)]
enum Command {
    Compress(compress::Compress),
    Decompress(decompress::Decompress),
    Info(info::Info),
    Verify(verify::Verify),
    Cat(Box<cat::Cat>),
    Tree(Box<tree::Tree>),
    Index(index::Index),
    Show(show::Show),
    Record(record::Record),
    Append(append::Append),
    #[command(subcommand)]
    Token(token::Token),
    Repair(repair::Repair),
    Bench(bench::Bench),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  plypack completions bash > ~/.local/share/bash-completion/completions/plypack")]
    Completions {
        /// The shell that they are for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  plypack man > plypack.1")]
    Man,
}

impl Arguments {
    fn run(self) -> Result<()> {
        let console = &self.console;
        match self.command {
            None if io::stdin().is_terminal() => Self::command()
                .error(
                    clap::error::ErrorKind::MissingSubcommand,
                    format!("give a command, or input on a pipe\n\n{}", Self::command().render_help()),
                )
                .exit(),
            None => filter(self.decompress, Vec::new(), self.console),
            Some(_) if self.decompress => {
                Self::command().error(clap::error::ErrorKind::ArgumentConflict, "-d takes no command").exit()
            }
            Some(Command::Compress(command)) => command.run(console),
            Some(Command::Decompress(command)) => command.run(console),
            Some(Command::Info(command)) => command.run(console),
            Some(Command::Verify(command)) => command.run(console),
            Some(Command::Cat(command)) => command.run(console),
            Some(Command::Tree(command)) => command.run(console),
            Some(Command::Index(command)) => command.run(console),
            Some(Command::Show(command)) => command.run(console),
            Some(Command::Record(command)) => command.run(console),
            Some(Command::Append(command)) => command.run(console),
            Some(Command::Token(command)) => command.run(),
            Some(Command::Repair(command)) => command.run(console),
            Some(Command::Bench(command)) => command.run(console),
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "plypack", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
            Some(Command::Man) => Ok(write_manual(&mut io::stdout())?),
        }
    }
}

/// One page, with a section for each command.
fn write_manual(out: &mut dyn Write) -> io::Result<()> {
    let mut root = Arguments::command().disable_help_subcommand(true);
    root.build();
    let page = clap_mangen::Man::new(root.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for command in root.get_subcommands().flat_map(|command| std::iter::once(command).chain(command.get_subcommands()))
    {
        let help = command.clone().render_help().to_string().replace('\\', "\\\\");
        writeln!(out, ".SH \"{}\"\n.nf", command.get_bin_name().unwrap_or_default().to_uppercase())?;
        help.lines().try_for_each(|line| writeln!(out, "\\&{line}"))?;
        writeln!(out, ".fi")?;
    }
    page.render_extra_section(out)
}
