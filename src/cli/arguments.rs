//! The commands, and what they all share.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::console::Console;
use super::output::Destination;
use super::{
    append, bench, cat, compress, decompress, edit, exit, files, index, info, record, repair, show, stats, token, tree,
    verify,
};
use crate::error::Result;
use clap::{ArgGroup, CommandFactory, Parser, Subcommand};

/// A chess game recorder and byte-exact PGN compressor
///
/// Without a command it is a filter from standard input to standard output, as tar expects. It also takes files
/// with zstd's flags: -k or -c to compress, -d to restore, -t to test, -l to list, and --rm to remove the input.
#[derive(Parser)]
#[command(
    name = "plypack",
    version,
    after_help = "Examples:
  plypack compress games.pgn
  plypack cat games.pgn.plp --where 'Player~carlsen' --count
  plypack decompress games.pgn.plp -c | less
  tar --use-compress-program plypack -cf games.tar.plp games/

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

/// Files with zstd's flags and no command. Apart from [`Arguments`], so that a mistyped command is not taken for a file.
#[derive(Parser)]
#[command(group = ArgGroup::new("action").required(true).multiple(true).args(["stdout", "keep", "decompress", "list", "test", "remove"]))]
struct Short {
    #[arg(short, long)]
    decompress: bool,
    #[arg(short, long, conflicts_with_all = ["decompress", "output", "remove"])]
    list: bool,
    #[arg(short, long, conflicts_with_all = ["list", "output", "remove"])]
    test: bool,
    #[command(flatten)]
    method: compress::Method,
    #[command(flatten)]
    destination: Destination,
    files: Vec<PathBuf>,
    #[command(flatten)]
    console: Console,
}

pub fn run(words: &[std::ffi::OsString]) -> Result<()> {
    match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments.run(),
        Err(error) if words.get(1).is_some_and(|word| Arguments::command().find_subcommand(word).is_some()) => {
            error.exit()
        }
        Err(error) => match Short::try_parse_from(words) {
            Ok(short) => short.run(),
            Err(conflict) if conflict.kind() == clap::error::ErrorKind::ArgumentConflict => conflict.exit(),
            Err(_) => error.exit(),
        },
    }
}

impl Short {
    fn run(self) -> Result<()> {
        let Self { destination, files, method, .. } = self;
        let is_filter = files.iter().all(|file| files::is_standard(file));
        let console = &match destination.stdout {
            true if is_filter && !self.decompress => self.console.quietened(),
            true => self.console.with_warnings_only(),
            false => self.console,
        };
        console.tell_of_waiting();
        if self.list {
            exit::each(&files::or_standard(&files), |archive| info::list(archive, console))
        } else if self.test {
            verify::Verify { archives: files }.run(console)
        } else if self.decompress {
            decompress::Decompress::short(files, destination).run(console)
        } else {
            compress::Compress::short(files, destination, method).run(console)
        }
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
    Stats(Box<stats::Stats>),
    Edit(Box<edit::Edit>),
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
        console.tell_of_waiting();
        match self.command {
            None if io::stdin().is_terminal() => Self::command()
                .error(
                    clap::error::ErrorKind::MissingSubcommand,
                    format!("give a command, or input on a pipe\n\n{}", Self::command().render_help()),
                )
                .exit(),
            None => Short {
                decompress: self.decompress,
                list: false,
                test: false,
                method: compress::Method::default(),
                destination: Destination::stdout(),
                files: Vec::new(),
                console: self.console,
            }
            .run(),
            Some(_) if self.decompress => {
                Self::command().error(clap::error::ErrorKind::ArgumentConflict, "-d takes no command").exit()
            }
            Some(Command::Compress(command)) => command.run(console),
            Some(Command::Decompress(command)) => command.run(console),
            Some(Command::Info(command)) => command.run(console),
            Some(Command::Verify(command)) => command.run(console),
            Some(Command::Cat(command)) => command.run(console),
            Some(Command::Tree(command)) => command.run(console),
            Some(Command::Stats(command)) => command.run(console),
            Some(Command::Edit(command)) => command.run(console),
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
