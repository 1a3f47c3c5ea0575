//! What compressing has found in each input, and the warnings that this makes.

use std::path::PathBuf;

use super::pack::{Findings, LISTED_PROBLEMS};
use super::summary::{Warning, WarningKind};
use crate::game::{GameNumber, Problem};

/// What has been found in one input.
#[derive(Default)]
pub(crate) struct Tally {
    name: Option<PathBuf>,
    games: u64,
    lines: u64,
    problem_games: u64,
    problems: Vec<(GameNumber, u64, Problem)>,
    oversize_line: Option<u64>,
    /// Whether there is more than blanks, and what it seems to be if not PGN.
    content: Option<Option<&'static str>>,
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
        self.problem_games += findings.problem_games;
        self.games += findings.games;
        self.lines += findings.lines;
    }

    /// The warnings for one who reads the games: those of text whose games cannot be found.
    pub(crate) fn lost_games(self) -> impl Iterator<Item = Warning> {
        self.warnings()
            .filter(|warning| matches!(warning.kind, WarningKind::Oversize(_) | WarningKind::NoGames(Some(_))))
    }

    pub(crate) fn warnings(self) -> impl Iterator<Item = Warning> {
        let no_games =
            self.content.filter(|seems| self.games == 0 && (seems.is_some() || self.oversize_line.is_none()));
        let kinds = [
            (self.problem_games > 0).then_some(WarningKind::Problems(self.problem_games, self.problems)),
            no_games.map(WarningKind::NoGames).or(self.oversize_line.map(WarningKind::Oversize)),
            self.cut_off.then_some(WarningKind::CutOff),
        ];
        kinds.into_iter().flatten().map(move |kind| Warning { file: self.name.clone(), kind })
    }
}
