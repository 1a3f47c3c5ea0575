//! A game as python-chess's. It is built node by node, since python-chess reads some PGN otherwise than plypack does.

use plypack::shakmaty::uci::UciMove;
use plypack::{Element, Encoding, Game};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// A game without moves, with the tags and the start of `game`.
fn root<'py>(py: Python<'py>, game: &Game, encoding: Encoding) -> PyResult<Bound<'py, PyAny>> {
    // The export format names the rules and the start as python-chess knows them.
    let exported = game.export();
    let exported = encoding.decode(&exported).0;
    let text = py.import("io")?.call_method1("StringIO", (exported.split("\n\n").next(),))?;
    let root = py.import("chess.pgn")?.call_method1("read_game", (text,))?;
    let headers = root.getattr("headers")?;
    for (name, value) in game.decoded_tags(encoding).0 {
        if headers.contains(&name)? && !["Variant", "SetUp", "FEN"].contains(&name.as_str()) {
            headers.set_item(name, value)?;
        }
    }
    if game.tag("OriginalResult").is_none() {
        headers.call_method1("pop", ("OriginalResult", py.None()))?;
    }
    headers.set_item("Result", game.result())?;
    Ok(root)
}

/// Adds to a node's comments, which are one string in python-chess 1 and a list in later versions.
fn add_comment(node: &Bound<'_, PyAny>, comment: &str) -> PyResult<()> {
    if !comment.is_empty() {
        node.call_method("add_line", ((),), Some(&[("comment", comment)].into_py_dict(node.py())?))?;
    }
    Ok(())
}

/// `text` is the game's original text, which may have comments after the result.
pub fn convert<'py>(py: Python<'py>, game: &Game, text: &[u8], encoding: Encoding) -> PyResult<Bound<'py, PyAny>> {
    let root = root(py, game, encoding)?;
    let from_uci = py.import("chess")?.getattr("Move")?.getattr("from_uci")?;
    // `opening` holds the comments of a variation that has had no move yet.
    let mut node = root.clone();
    let mut outer = Vec::new();
    let mut opening = None::<Vec<String>>;
    for element in game.walk().chain(plypack::python::closing_comments(text).into_iter().map(Element::Comment)) {
        match (element, &mut opening) {
            (Element::Move(played), _) => {
                let uci = played.map_or(UciMove::Null, |played| played.to_uci(game.castling_mode())).to_string();
                let comment = [("starting_comment", opening.take().unwrap_or_default().join(" "))].into_py_dict(py)?;
                node = node.call_method("add_variation", (from_uci.call1((uci,))?,), Some(&comment))?;
            }
            (Element::Comment(comment), Some(opening)) => opening.push(encoding.decode(comment).0.trim().to_owned()),
            (Element::Comment(comment), None) => add_comment(&node, encoding.decode(comment).0.trim())?,
            (Element::StartVariation, _) => {
                outer.push(node.clone());
                node = node.getattr("parent")?;
                opening = Some(Vec::new());
            }
            (Element::EndVariation, _) => {
                node = outer.pop().unwrap_or(node);
                add_comment(&node, &opening.take().unwrap_or_default().join(" "))?;
            }
            (other, None) if let Some(nag) = other.nag() => drop(node.getattr("nags")?.call_method1("add", (nag,))?),
            _ => {}
        }
    }
    if let Some(problem) = game.problem() {
        root.getattr("errors")?
            .call_method1("append", (pyo3::exceptions::PyValueError::new_err(problem.to_string()),))?;
    }
    Ok(root)
}
