//! The library for JavaScript. `src/` makes it asynchronous. Offsets and counts are floats, which are exact up to 2^53.
#![cfg(target_family = "wasm")]

use plypack::web::{self, PartialArchive};
use plypack::{Error, Filter, Game, PositionPattern, Query};
use wasm_bindgen::prelude::wasm_bindgen;

type Result<T> = std::result::Result<T, Failure>;

#[wasm_bindgen(getter_with_clone)]
pub struct Failure {
    pub kind: String,
    pub message: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error.cause() {
            Error::Damaged(_) => "damaged",
            Error::NotAnArchive => "not-an-archive",
            Error::Newer(_) => "newer",
            Error::Io(_) => "io",
            _ => "invalid",
        };
        Self { kind: kind.to_owned(), message: error.to_string() }
    }
}

#[wasm_bindgen]
pub struct Archive(PartialArchive);

#[wasm_bindgen]
impl Archive {
    #[wasm_bindgen(constructor)]
    pub fn new(length: f64) -> Self {
        Self(PartialArchive::new(length as u64))
    }

    /// A start and an end, or nothing.
    pub fn missing(&self) -> Vec<f64> {
        self.0.missing().into_iter().flat_map(|range| [range.start as f64, range.end as f64]).collect()
    }

    pub fn supply(&self, start: f64, bytes: &[u8]) {
        self.0.supply(start as u64, bytes);
    }

    /// A start and an end in the index, or nothing.
    #[wasm_bindgen(js_name = missingOfIndex)]
    pub fn missing_of_index(&self) -> Vec<f64> {
        self.0.missing_of_index().into_iter().flat_map(|range| [range.start as f64, range.end as f64]).collect()
    }

    #[wasm_bindgen(js_name = supplyOfIndex)]
    pub fn supply_of_index(&self, start: f64, end: f64, bytes: Vec<u8>) {
        self.0.supply_of_index(start as u64..end as u64, bytes);
    }

    pub fn release(&self) {
        self.0.release();
    }

    pub fn open(&mut self) -> Result<Option<String>> {
        Ok(self.0.open()?.map(|warning| warning.to_string()))
    }

    #[wasm_bindgen(js_name = gamesByBlock)]
    pub fn games_by_block(&self) -> Vec<f64> {
        self.0.games_by_block().into_iter().map(|games| games as f64).collect()
    }

    pub fn text(&self, block: usize) -> Result<Vec<u8>> {
        Ok(self.0.text(block)?)
    }

    pub fn search(&self, filter: &str, encoding: &str) -> Result<Search> {
        let filter = if filter.trim().is_empty() { Filter::default() } else { filter.parse()? };
        Ok(Search(self.0.search(Query::default().filter(filter), encoding.parse()?)?))
    }
}

#[wasm_bindgen]
pub struct Search(web::Search);

#[wasm_bindgen]
impl Search {
    pub fn only(&mut self, games: &str) -> Result<()> {
        self.0.only(games.parse()?);
        Ok(())
    }

    /// The position is a FEN, or else where the moves lead.
    #[wasm_bindgen(js_name = startTree)]
    pub fn start_tree(&mut self, position: Option<String>, moves: &str) -> Result<()> {
        self.0.start_tree(PositionPattern::of_fen_or_moves(position.as_deref(), moves)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = growTree)]
    pub fn grow_tree(&mut self) -> Result<Option<String>> {
        Ok(self.0.grow_tree()?)
    }

    pub fn progress(&self) -> f64 {
        self.0.progress() as f64
    }

    pub fn numbers(&mut self) -> Result<Option<Vec<f64>>> {
        Ok(self.0.numbers()?.map(|numbers| numbers.into_iter().map(|number| number as f64).collect()))
    }

    pub fn headings(&mut self) -> Result<Option<String>> {
        Ok(self.0.headings()?)
    }

    pub fn count(&mut self) -> Result<Option<f64>> {
        Ok(self.0.count()?.map(|games| games as f64))
    }

    pub fn read(&mut self, as_json: bool) -> Result<Option<Vec<u8>>> {
        Ok(self.0.read(as_json)?)
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}

#[wasm_bindgen(js_name = checkFilter)]
pub fn check_filter(filter: &str) -> Result<()> {
    Ok(filter.parse::<Filter>().map(drop)?)
}

#[wasm_bindgen(js_name = toToken)]
pub fn to_token(moves: &str) -> Result<String> {
    Ok(Game::from_pgn(moves.as_bytes())?.to_token()?)
}

#[wasm_bindgen(js_name = fromToken)]
pub fn from_token(token: &str) -> Result<Vec<u8>> {
    Ok(web::token_json(token).map_err(|error| Error::Invalid(error.to_string()))?)
}

#[wasm_bindgen]
pub fn steps(pgn: &str) -> Result<String> {
    Ok(web::steps(pgn)?)
}

#[wasm_bindgen(js_name = fromMoves)]
pub fn from_moves(pgn: &str) -> Result<Vec<u8>> {
    Ok(web::line_json(pgn)?)
}

#[wasm_bindgen(js_name = legalMoves)]
pub fn legal_moves(fen: &str) -> Vec<String> {
    web::legal_moves(fen)
}

#[wasm_bindgen(js_name = missedModels)]
pub fn missed_models() -> Option<String> {
    web::missed_models().map(str::to_owned)
}

#[wasm_bindgen(js_name = loadModels)]
pub fn load_models(name: &str, files: Vec<u8>) -> Result<()> {
    Ok(web::load_models(name, files)?)
}

#[wasm_bindgen(js_name = loadOpenings)]
pub fn load_openings(file: &[u8]) -> Result<()> {
    Ok(web::load_openings(file)?)
}
