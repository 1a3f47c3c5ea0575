//! One game, and its short forms.

use plypack::shakmaty::EnPassantMode;
use plypack::shakmaty::fen::Fen;
use plypack::shakmaty::uci::UciMove;
use plypack::{Doubt, Encoding, Evaluation};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};

use crate::errors::{raise, warn};

/// A game. Its lists have an entry for each ply of the mainline.
#[pyclass(frozen, module = "plypack")]
pub struct Game {
    /// Its place among the games of its sources, from 1, if it has one.
    #[pyo3(get)]
    pub number: Option<u64>,
    pub game: plypack::Game,
    pub text: Option<Vec<u8>>,
    pub encoding: Encoding,
}

type Parts = (Vec<u8>, Option<u64>, String);

impl Game {
    pub fn of(found: plypack::Found, encoding: Encoding) -> Self {
        Self { number: Some(found.number.get()), game: found.game, text: found.text, encoding }
    }

    fn alone(game: plypack::Result<plypack::Game>) -> PyResult<Self> {
        Ok(Self { number: None, game: game.map_err(raise)?, text: None, encoding: Encoding::default() })
    }

    fn bytes(&self) -> Vec<u8> {
        self.text.clone().unwrap_or_else(|| self.game.to_pgn())
    }

    fn fen_at(&self, ply: usize) -> Option<String> {
        self.game.position(ply).map(|position| Fen::from_position(&position, EnPassantMode::Legal).to_string())
    }

    fn evaluations(&self, py: Python, part: fn(Evaluation) -> Option<i32>) -> PyResult<Option<Vec<Option<i32>>>> {
        let evaluations = self.game.evaluations();
        let has_any = self.game.has_evaluations();
        if has_any && evaluations.contains(&None) {
            let mut doubts =
                self.game.doubts().into_iter().filter(|doubt| matches!(doubt, Doubt::ScoreSide | Doubt::ScoreUnit));
            doubts.try_for_each(|doubt| warn(py, doubt.to_string()))?;
        }
        Ok(has_any.then(|| evaluations.into_iter().map(|found| part(found?)).collect()))
    }
}

#[pymethods]
impl Game {
    /// The tags. Of a repeated one the first counts.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.game.decoded_tags(self.encoding).0.into_py_dict(py)
    }

    /// `1-0`, `0-1`, `1/2-1/2`, `*`, `0-0`, `1/2-0` or `0-1/2`.
    #[getter]
    fn result(&self) -> &'static str {
        self.game.result()
    }

    /// The mainline in UCI.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.game
            .moves()
            .map(|played| played.map_or(UciMove::Null, |played| played.to_uci(self.game.castling_mode())).to_string())
            .collect()
    }

    /// The mainline in SAN.
    #[getter]
    fn san(&self) -> Vec<String> {
        self.game.san().map(|san| san.to_string()).collect()
    }

    /// The seconds left after each ply, or None if the game has no clocks.
    #[getter]
    fn clocks(&self) -> Option<Vec<Option<f64>>> {
        let clocks: Vec<_> =
            self.game.clocks().into_iter().map(|clock| Some(clock?.as_millis() as f64 / 1000.0)).collect();
        clocks.iter().any(Option::is_some).then_some(clocks)
    }

    /// The evaluations from White's side, or None if the game has none.
    #[getter]
    fn centipawns(&self, py: Python) -> PyResult<Option<Vec<Option<i32>>>> {
        self.evaluations(py, Evaluation::centipawns)
    }

    /// The evaluations that are mates, in moves, negative if Black mates.
    #[getter]
    fn mates(&self, py: Python) -> PyResult<Option<Vec<Option<i32>>>> {
        self.evaluations(py, Evaluation::mate)
    }

    /// The start position, if it could be read.
    #[getter]
    fn start_fen(&self) -> Option<String> {
        self.fen_at(0)
    }

    /// The final position.
    #[getter]
    fn fen(&self) -> Option<String> {
        self.fen_at(self.game.moves().len())
    }

    /// What could not be read, if anything.
    #[getter]
    fn problem(&self) -> Option<String> {
        self.game.problem().map(|problem| problem.to_string())
    }

    /// The original text.
    #[getter]
    fn pgn(&self) -> String {
        self.encoding.decode(&self.bytes()).0.into_owned()
    }

    /// The game as a `chess.pgn.Game`, which needs python-chess.
    fn to_chess<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        crate::chess::convert(py, &self.game, self.text.as_deref().unwrap_or_default(), self.encoding)
    }

    /// The original text, undecoded.
    fn __bytes__(&self) -> Vec<u8> {
        self.bytes()
    }

    /// Games are equal if their texts are, but for the blank lines after them.
    fn __eq__(&self, other: &Self) -> bool {
        self.bytes().trim_ascii_end() == other.bytes().trim_ascii_end()
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        PyBytes::new(py, self.bytes().trim_ascii_end()).hash()
    }

    /// The final position, for a notebook.
    fn _repr_svg_(&self) -> Option<String> {
        plypack::Diagram::new(&self.game, self.game.moves().len()).ok().map(|diagram| diagram.svg())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Parts)> {
        Ok((py.import("plypack._native")?.getattr("parse")?, (self.bytes(), self.number, self.encoding.to_string())))
    }

    fn __repr__(&self) -> String {
        let [white, black] = ["White", "Black"]
            .map(|tag| self.encoding.decode(&self.game.tag(tag).unwrap_or(b"?".into())).0.into_owned());
        format!("<Game {white:?} - {black:?}, {} plies, {}>", self.game.moves().len(), self.game.result())
    }
}

/// Makes a pickled game anew.
#[pyfunction]
pub fn parse(text: Vec<u8>, number: Option<u64>, encoding: &str) -> PyResult<Game> {
    let game = plypack::PgnGames::new(text.as_slice()).and_then(|mut games| games.next().transpose()).map_err(raise)?;
    Ok(Game { number, game: game.unwrap_or_default(), text: Some(text), encoding: encoding.parse().map_err(raise)? })
}

#[derive(FromPyObject)]
pub enum GameOrText<'py> {
    Game(PyRef<'py, Game>),
    Text(String),
}

impl GameOrText<'_> {
    fn game(self) -> plypack::Result<plypack::Game> {
        match self {
            Self::Game(game) => Ok(game.game.clone()),
            Self::Text(text) => plypack::Game::from_pgn(text.as_bytes()),
        }
    }
}

/// A game's start, mainline and result in a few bytes. It may be given as PGN, SAN or UCI.
#[pyfunction]
pub fn pack(game: GameOrText) -> PyResult<Vec<u8>> {
    game.game().and_then(|game| game.pack()).map_err(raise)
}

/// The game that `pack` made these bytes of.
#[pyfunction]
pub fn unpack(packed: &[u8]) -> PyResult<Game> {
    Game::alone(plypack::Game::unpack(packed))
}

/// As `pack`, but a short string for a URL.
#[pyfunction]
pub fn to_token(game: GameOrText) -> PyResult<String> {
    game.game().and_then(|game| game.to_token()).map_err(raise)
}

/// The game that `to_token` made this string of.
#[pyfunction]
pub fn from_token(token: &str) -> PyResult<Game> {
    Game::alone(plypack::Game::from_token(token))
}
