//! Records games into an archive, with every move on disk before it is acknowledged.
//!
//! A journal is a write-ahead log in lines of text. Its last line is written with the archive locked, and gives the
//! offset in the archive's text where the game will start. After a crash, the text at that offset shows whether the
//! game was saved.

mod arrival;
mod replay;

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use shakmaty::CastlingMode;

use crate::archive::Options;
use crate::error::{Error, Result};
use crate::files::{self, Appender, Attributes, Cancel, Contents};
use crate::game::{GameNumber, GameResult};
use crate::pgn::Chunk;
use crate::record::{Command, Recorder};
use arrival::ArchiveOffset;
use replay::{HEADING, VERSION, replay};

/// How to open a [`Journal`].
#[derive(Clone, Debug, Default)]
pub struct JournalOptions {
    path: Option<PathBuf>,
    tags: Vec<(String, String)>,
    default_tags: Vec<(String, String)>,
    discard: bool,
    cancel: Cancel,
}

impl JournalOptions {
    /// Sets the journal's file. The default is the archive's name with `.journal` added.
    #[must_use]
    pub fn path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Gives each game a tag. A game that is resumed must not have another value for it.
    #[must_use]
    pub fn tag(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.tags.push((name.into(), value.into()));
        self
    }

    /// Gives each new game a tag, unless [`Self::tag`] does.
    #[must_use]
    pub fn default_tag(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.default_tags.push((name.into(), value.into()));
        self
    }

    /// Drops an unfinished game instead of resuming it.
    #[must_use]
    pub fn discard(self, discard: bool) -> Self {
        Self { discard, ..self }
    }

    /// Lets `cancel` take back the saving of a game, which then stays in the journal.
    #[must_use]
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }
}

/// A [`Recorder`] whose game survives a crash, and ends up in an archive exactly once.
#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
    archive: PathBuf,
    contents: Contents,
    cancel: Cancel,
    /// What each new game starts as.
    fresh: Recorder,
    recorder: Recorder,
    /// Whether the file holds this game's heading and tags.
    begun: bool,
    saved: Vec<GameNumber>,
    /// Whether `flip` has put Black at the bottom.
    pub(crate) is_flipped: bool,
}

impl Journal {
    /// Locks the journal, and resumes the game in it if there is one.
    ///
    /// # Errors
    /// `Error::JournalInUse` if the journal is in use, `Error::TagConflict` if its game contradicts a tag, and
    /// `Error::NotAJournal` or `Error::BadJournalLine` if the file cannot be read as one. Also as for
    /// [`Recorder::with_tags`] and [`append`](crate::append); [`Error::Damaged`] or [`Error::Newer`].
    pub fn open(archive: impl Into<PathBuf>, options: &JournalOptions) -> Result<Self> {
        let archive: PathBuf = archive.into();
        let path = options.path.clone().unwrap_or_else(|| archive.with_added_extension("journal"));
        let fresh = Recorder::with_tags(options.default_tags.iter().chain(&options.tags).cloned())?;
        let mut contents = Contents::default();
        if fs::metadata(&archive).is_ok_and(|found| found.len() > 0) {
            Appender::open(&archive, Attributes::default(), &mut contents).map_err(|error| error.in_file(&archive))?;
        } else {
            files::refuse_pgn_name(&archive)?;
        }
        if options.path.is_none() {
            files::refuse_link(&path)?;
        }
        let file = lock(&path, Attributes::of(fs::metadata(&archive))).map_err(|error| error.in_file(&path))?;
        let cancel = options.cancel.clone();
        let recorder = fresh.clone();
        let mut journal = Self {
            file,
            path,
            archive,
            contents,
            cancel,
            recorder,
            fresh,
            begun: false,
            saved: Vec::new(),
            is_flipped: false,
        };
        journal.resume(options).map_err(|error| error.in_file(&journal.path))?;
        Ok(journal)
    }

    fn resume(&mut self, options: &JournalOptions) -> Result<()> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        let is_archive = same_file::is_same_file(&self.path, &self.archive).unwrap_or(false);
        if is_archive || !bytes.starts_with(HEADING.as_bytes()) && !HEADING.as_bytes().starts_with(&bytes) {
            return Err(Error::NotAJournal.in_file(&self.path));
        }
        // A line without its end was never acknowledged.
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1));
        let text = String::from_utf8_lossy(&bytes);
        let (recorder, commit) = match replay(&text, &self.path) {
            Ok((recorder, commit))
                if commit.is_some()
                    || !options.discard && (recorder.moves().len() > 0 || !recorder.movetext().is_empty()) =>
            {
                (recorder, commit)
            }
            Err(error) if !options.discard => return Err(error),
            _ => return self.start_afresh(),
        };
        self.file.set_len(bytes.len() as u64)?;
        self.recorder = recorder;
        self.begun = true;
        if let Some((place, result)) = commit {
            return self.commit(result, Some(place));
        }
        for (name, value) in &options.tags {
            match self.recorder.tag(name) {
                Some(old) if old == value => {}
                None if !["FEN", "Variant", "SetUp"].iter().any(|start| start.eq_ignore_ascii_case(name)) => {
                    self.write(&format!("tag {name} {value}\n"))?
                }
                _ if name.eq_ignore_ascii_case("FEN")
                    && self.recorder.finish("*")?.start().ok() == Some(self.fresh.position().clone()) => {}
                old => {
                    let error = Error::TagConflict { name: name.clone(), value: old.unwrap_or_default().to_owned() };
                    return Err(error.in_file(&self.path));
                }
            }
        }
        self.file.rewind()?;
        (self.recorder, _) = replay(&std::io::read_to_string(&self.file)?, &self.path)?;
        Ok(())
    }

    /// The game so far.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// The journal's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The numbers of the games that were added to the archive since the last call.
    pub fn take_saved(&mut self) -> Vec<GameNumber> {
        std::mem::take(&mut self.saved)
    }

    /// Takes moves in SAN or UCI, move numbers, comments in braces, `clock 4:59`, `tag NAME VALUE` up to the end of its
    /// line, `undo`, results, `draw`, and `resign` for the side to move. A result adds the game to the archive and
    /// starts the next.
    ///
    /// # Errors
    /// [`Error::IllegalMove`] or [`Error::Refused`] for a word that does not fit, and as for
    /// [`append`](crate::append). The words before it are kept.
    pub fn enter(&mut self, mut text: &str) -> Result<()> {
        while let Some(result) = self.enter_up_to_result(&mut text)? {
            self.commit(result.name(), None)?;
        }
        Ok(())
    }

    /// As [`Self::enter`], but stops after a result, and gives that instead of saving the game.
    pub(crate) fn enter_up_to_result(&mut self, text: &mut &str) -> Result<Option<GameResult>> {
        while let Some(word) = self.recorder.read_command(text)? {
            match word {
                Command::Move(played) => {
                    self.recorder.play(played)?;
                    let uci =
                        played.map_or("0000".to_owned(), |played| played.to_uci(CastlingMode::Chess960).to_string());
                    self.write(&format!("move {uci}\n")).inspect_err(|_| _ = self.recorder.undo())?;
                }
                Command::Undo if self.recorder.moves().len() == 0 => {
                    return Err(Error::Refused("there is no move to undo".to_owned()));
                }
                Command::Undo => self.write("undo\n").map(|()| _ = self.recorder.undo())?,
                Command::Result(marker) => return Ok(Some(marker)),
                Command::Comment(text) => {
                    self.recorder.comment(&text)?;
                    let line = self.recorder.comments().last().map(|(_, text)| format!("comment {text}\n"));
                    self.write(&line.unwrap_or_default()).inspect_err(|_| _ = self.recorder.comments().pop())?;
                }
                Command::Tag(name, value) => self.set_tag(&name, &value)?,
                Command::Flip => self.is_flipped ^= true,
                Command::Nothing => {}
            }
        }
        Ok(None)
    }

    pub(crate) fn set_tag(&mut self, name: &str, value: &str) -> Result<()> {
        let mut recorder = self.recorder.clone();
        recorder.set_tag(name, value)?;
        self.write(&format!("tag {name} {value}\n")).map(|()| self.recorder = recorder)
    }

    fn write(&mut self, line: &str) -> Result<()> {
        let mut text = String::new();
        if !self.begun {
            text = format!("{HEADING}{VERSION}\n");
            text.extend(self.recorder.tags().iter().map(|(name, value)| format!("tag {name} {value}\n")));
        }
        let length = self.file.seek(SeekFrom::End(0))?;
        if let Err(error) = self.file.write_all((text + line).as_bytes()).and_then(|()| files::sync::data(&self.file)) {
            self.file.set_len(length)?;
            return Err(Error::from(error).in_file(&self.path));
        }
        self.begun = true;
        Ok(())
    }

    /// Adds the game to the archive, and empties the journal. `earlier` is the offset that an interrupted attempt
    /// noted: if the game is there already, it is not added again.
    fn commit(&mut self, result: &str, earlier: Option<ArchiveOffset>) -> Result<()> {
        let pgn = self.recorder.finish(result)?.to_pgn();
        let archive = self.archive.clone();
        let mut contents = std::mem::take(&mut self.contents);
        let mut save = || {
            let mut appender = Appender::open(&archive, Attributes::default(), &mut contents)?;
            if !earlier.map_or(Ok(false), |place| place.holds(&pgn, &mut appender))? {
                let last_text = appender.text_of(appender.contents.blocks.len().saturating_sub(1))?;
                let parting = crate::pgn::blank_line_after(&last_text);
                let start = appender.text_bytes()? + parting.len() as u64;
                self.write(&format!("save {start} {result}\n"))?;
                let number = GameNumber::after(appender.contents.games);
                let text = [parting, &pgn].concat();
                let options = Options::default().threads(1);
                appender.append_games(Chunk::of_one_game(text), &options, &self.cancel)?;
                self.saved.push(number);
            }
            self.start_afresh()
        };
        let saved = save().map_err(|error| error.in_file(&archive));
        self.contents = contents;
        saved
    }

    fn start_afresh(&mut self) -> Result<()> {
        self.file.set_len(0)?;
        self.recorder = self.fresh.clone();
        self.begun = false;
        Ok(files::sync::data(&self.file)?)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|found| found.len() == 0) {
            // An empty journal that stays behind does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn lock(path: &Path, attributes: Attributes) -> Result<File> {
    files::try_open(path, attributes)?.ok_or_else(|| Error::JournalInUse.in_file(path))
}
