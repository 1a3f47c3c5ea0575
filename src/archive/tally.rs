//! What compressing has found in each input, and the warnings that this makes.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::game::{GameNumber, Problem};
use crate::pgn::{BreakOff, Findings, LISTED_PROBLEMS};
use crate::warning::{Warning, WarningKind};

/// What has been found in one input.
#[derive(Default)]
pub(crate) struct Tally {
    name: Option<PathBuf>,
    games: u64,
    lines: u64,
    problem_games: u64,
    problems: Vec<(GameNumber, u64, Problem)>,
    contradictions: u64,
    first_contradiction: Option<GameNumber>,
    oversize_line: Option<u64>,
    /// `None` while the input is all blanks. Otherwise it holds what the input seems to be, if it does not look like
    /// PGN.
    content: Option<Option<&'static str>>,
    is_chess: bool,
    mixes_encodings: bool,
    has_marker: bool,
    breaks_off: Option<BreakOff>,
    pub(crate) cut_off: bool,
}

impl Tally {
    pub(crate) fn new(name: Option<PathBuf>) -> Self {
        Self { name, ..Self::default() }
    }

    pub(crate) fn add(&mut self, findings: Findings) {
        let problems = findings
            .problems
            .into_iter()
            .map(|(game, line, problem)| (GameNumber::after(self.games + game), self.lines + line + 1, problem));
        self.problems.extend(problems.take(LISTED_PROBLEMS - self.problems.len()));
        self.oversize_line = self.oversize_line.or(findings.oversize.then_some(self.lines + 1));
        self.content = self.content.or((!findings.blank).then_some(findings.seems));
        self.contradictions += findings.contradictions.len() as u64;
        let first = findings.contradictions.first().map(|game| GameNumber::after(self.games + game));
        self.first_contradiction = self.first_contradiction.or(first);
        self.problem_games += findings.problem_games;
        self.is_chess |= findings.is_chess || findings.oversize && self.content == Some(None);
        self.mixes_encodings |= findings.mixes_encodings;
        self.has_marker |= findings.has_marker;
        if findings.games > 0 || findings.breaks_off.is_some() {
            self.breaks_off = findings.breaks_off;
        }
        self.games += findings.games;
        self.lines += findings.lines;
    }

    /// Whether the input is not blank, and yet holds no chess.
    pub(crate) fn is_foreign(&self) -> bool {
        self.content.is_some() && !self.is_chess
    }

    pub(super) fn demand_games(&self) -> Result<()> {
        if self.content.is_none() || self.is_chess && self.games > 0 {
            return Ok(());
        }
        let problem = self.problems.first().map(|(_, line, problem)| format!(" (line {line}: {problem})"));
        let why = self.content.flatten().map(|seems| format!(", because {seems}")).or(problem).unwrap_or_default();
        Err(Error::Refused(format!("no games found{why}; nothing is added")).in_any_file(self.name.as_deref()))
    }

    /// The warnings that matter to a search of the input, which say that games or some of their moves could not be
    /// found.
    pub(crate) fn lost_games(self) -> impl Iterator<Item = Warning> {
        self.warnings().filter(|warning| {
            matches!(
                warning.kind,
                WarningKind::Oversize(_)
                    | WarningKind::NoGames(Some(_))
                    | WarningKind::BreaksOff(_)
                    | WarningKind::MixedEncodings
            )
        })
    }

    pub(crate) fn warnings(self) -> impl Iterator<Item = Warning> {
        let no_games =
            self.content.filter(|seems| self.games == 0 && (seems.is_some() || self.oversize_line.is_none()));
        let breaks_off = match self.breaks_off.filter(|_| self.games > 0 && !self.cut_off) {
            Some(BreakOff::WithoutMarker { has_result_tag }) => self.has_marker || has_result_tag && self.games == 1,
            found => found.is_some(),
        };
        let kinds = [
            breaks_off.then_some(WarningKind::BreaksOff(self.lines + 1)),
            (self.problem_games > 0).then_some(WarningKind::Problems(self.problem_games, self.problems)),
            no_games.map(WarningKind::NoGames).or(self.oversize_line.map(WarningKind::Oversize)),
            self.first_contradiction
                .map(|first| WarningKind::Doubt(crate::values::Doubt::Result, self.contradictions, Some(first))),
            self.mixes_encodings.then_some(WarningKind::MixedEncodings),
            self.cut_off.then_some(WarningKind::CutOff),
        ];
        kinds.into_iter().flatten().map(move |kind| Warning { file: self.name.clone(), kind })
    }
}
