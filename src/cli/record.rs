//! `plypack record`.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;

use super::console::{self, Console, counted};
use super::{output, signals};
use crate::diagram::Diagram;
use crate::error::{Error, Result};
use crate::game::GameResult;
use crate::journal::{Journal, JournalOptions};
use clap::Args;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper, completion, highlight, hint, validate};

const WORDS: [&str; 12] =
    ["undo", "clock", "tag", "flip", "resign", "draw", "1-0", "0-1", "1/2-1/2", "*", "help", "quit"];
const HELP: &str = "Type moves such as Nf3 or g1f3; Tab completes them. undo takes one back.
{A comment} or clock 4:59 follows its move. resign (for the side to move), draw, 1-0, 0-1, 1/2-1/2 or *
saves the game. tag White Aldor, Bo sets a tag, and flip turns the board.
quit or Ctrl-D leaves it for later.";
const LONGEST_COMMENT_BYTES: usize = 1 << 16;
const LONGEST_LINE_BYTES: u64 = 16 << 20;

/// Take a game move by move, from a terminal or a pipe, and add it to an archive
#[derive(Args)]
#[command(
    after_help = "It reads moves in SAN or UCI, move numbers, {comments}, clock 4:59, tag NAME VALUE, flip, undo, resign, draw, 1-0, 0-1, 1/2-1/2 and *.

Examples:
  plypack record club.plp --tag Event='Club night'
  echo '1. f3 e5 2. g4 Qh4#' | plypack record club.plp"
)]
pub struct Record {
    /// The archive, which is created if needed
    archive: PathBuf,
    /// A tag for the game
    #[arg(long = "tag", value_name = "NAME=VALUE", value_parser = tag)]
    tags: Vec<(String, String)>,
    /// The start position
    #[arg(long)]
    fen: Option<String>,
    /// Drop an unfinished game instead of resuming it
    #[arg(long)]
    discard: bool,
    /// Where the unfinished game is kept [default: ARCHIVE.journal]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

pub fn tag(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("a tag is given as NAME=VALUE, like Event='Club night'")
}

impl Record {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut options = JournalOptions::default()
            .discard(self.discard)
            .cancel(signals::cancel())
            .default_tag("Date", jiff::Zoned::now().strftime("%Y.%m.%d").to_string());
        options = self.journal.iter().fold(options, JournalOptions::path);
        options = self
            .tags
            .iter()
            .cloned()
            .chain(self.fen.clone().map(|fen| ("FEN".to_owned(), fen)))
            .fold(options, |options, (name, value)| options.tag(name, value));
        let mut journal = Journal::open(&self.archive, &options)?;
        self.announce_saved(&mut journal, console);
        let plies = |journal: &Journal| {
            Some(journal.recorder().moves().len() as u64)
                .filter(|&plies| plies > 0)
                .map(|plies| counted(plies, "ply", "plies"))
        };
        if let Some(plies) = plies(&journal) {
            console.say(format_args!("resuming the unfinished game in {} after {plies}", journal.path().display()));
        }
        let outcome = if io::stdin().is_terminal() {
            self.converse(&mut journal, console)
        } else {
            self.read_pipe(&mut journal, console)
        };
        self.announce_saved(&mut journal, console);
        if let Some(plies) = plies(&journal) {
            console.say(format_args!(
                "the unfinished game is kept in {} with {plies}; record again to resume it",
                journal.path().display()
            ));
        }
        outcome
    }

    /// Whether any game was saved.
    fn announce_saved(&self, journal: &mut Journal, console: &Console) -> bool {
        journal
            .take_saved()
            .into_iter()
            .inspect(|number| console.say(format_args!("saved as game {number} of {}", self.archive.display())))
            .count()
            > 0
    }

    fn read_pipe(&self, journal: &mut Journal, console: &Console) -> Result<()> {
        let mut line = Vec::new();
        while io::stdin().lock().take(LONGEST_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            // A comment may go on in the next line.
            if line.iter().rfind(|byte| b"{}".contains(byte)) == Some(&b'{') && line.len() < LONGEST_COMMENT_BYTES {
                continue;
            }
            journal.enter(&String::from_utf8_lossy(&std::mem::take(&mut line)))?;
            self.announce_saved(journal, console);
            journal
                .recorder()
                .claim()
                .into_iter()
                .for_each(|reason| console.say(format_args!("a draw can be claimed by {reason}")));
        }
        journal.enter(&String::from_utf8_lossy(&line))?;
        journal
            .recorder()
            .ending()
            .filter(|_| journal.recorder().moves().len() > 0)
            .map_or(Ok(()), |ending| journal.enter(ending.result))
    }

    fn converse(&self, journal: &mut Journal, console: &Console) -> Result<()> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let mut editor = Editor::<Completions, DefaultHistory>::with_config(config).map_err(io::Error::other)?;
        let mut out = output::stdout();
        for side in ["White", "Black"] {
            if journal.recorder().moves().len() == 0 && journal.recorder().tag(side).is_none() {
                match editor.readline(&format!("{side}'s name (Enter leaves it out): ")) {
                    Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
                    name => match name.map_err(io::Error::other)?.replace(char::is_control, " ").trim() {
                        "" => {}
                        name => journal.set_tag(side, name)?,
                    },
                }
            }
        }
        writeln!(out, "{HELP}")?;
        let mut shown = String::new();
        while !self.announce_saved(journal, console) {
            let recorder = journal.recorder();
            let ending = journal.recorder().ending();
            let diagram = Diagram::new(&recorder.finish("*")?, recorder.moves().len())?;
            let mut board = if journal.is_flipped { diagram.flipped() } else { diagram }.text(console::in_colour());
            let claim = recorder.claim().map(|reason| format!("A draw can be claimed by {reason}: type draw."));
            board.extend(
                [recorder.movetext()]
                    .into_iter()
                    .chain(claim)
                    .filter(|text| !text.is_empty())
                    .map(|text| format!("\n{text}\n")),
            );
            if board != shown {
                writeln!(out, "\n{board}")?;
                shown = board;
            }
            editor.set_helper(Some(Completions(
                recorder.legal_moves().into_iter().chain(WORDS.map(str::to_owned)).collect(),
            )));
            let prompt = ending.map_or(recorder.move_number() + " ", |ending| {
                format!("{} by {}. Enter saves it, undo takes the move back: ", ending.result, ending.reason)
            });
            let line = match editor.readline(&prompt) {
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => break,
                line => line.map_err(io::Error::other)?,
            };
            let entered = match (line.trim(), ending) {
                ("quit" | "exit", _) => break,
                ("help" | "?", _) => Ok(writeln!(out, "{HELP}")?),
                ("" | "y" | "yes", Some(ending)) => journal.enter(ending.result),
                ("n" | "no", Some(_)) => journal.enter("undo"),
                (line, _) => enter_and_confirm(journal, line, &mut editor),
            };
            match entered {
                Err(error @ (Error::IllegalMove(_) | Error::Refused(_))) => {
                    writeln!(out, "{}", console::harmless(error))?
                }
                entered => entered?,
            }
        }
        Ok(())
    }
}

/// Names a result before it is saved. Who has resigned is easily mistaken, so that is confirmed first.
fn enter_and_confirm(
    journal: &mut Journal,
    line: &str,
    editor: &mut Editor<Completions, DefaultHistory>,
) -> Result<()> {
    let mut rest = line;
    while let Some(result) = journal.enter_up_to_result(&mut rest)? {
        let meaning = match result {
            GameResult::WhiteWins => "White wins",
            GameResult::BlackWins => "Black wins",
            GameResult::Draw => "a draw",
            GameResult::Unfinished => "unfinished",
            _ => "as the arbiter decided",
        };
        let mut last_words = line[..line.len() - rest.len()].split_whitespace().rev().take(2);
        if last_words.any(|word| word.to_ascii_lowercase().starts_with("resign")) {
            let answer = editor.readline(&format!("{result}, {meaning}. Enter saves it, n goes back: "));
            if !answer.is_ok_and(|answer| matches!(answer.trim(), "" | "y" | "yes")) {
                return Ok(());
            }
        } else {
            writeln!(output::stdout(), "{result}, {meaning}.")?;
        }
        journal.enter(result.name())?;
    }
    Ok(())
}

/// The words that may come next.
struct Completions(Vec<String>);

impl completion::Completer for Completions {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, typed) = completion::extract_word(line, cursor, None, |letter| letter == ' ' || letter == '.');
        Ok((start, self.0.iter().filter(|word| word.starts_with(typed)).cloned().collect()))
    }
}

impl hint::Hinter for Completions {
    type Hint = String;
}
impl highlight::Highlighter for Completions {}
impl validate::Validator for Completions {}
impl Helper for Completions {}
