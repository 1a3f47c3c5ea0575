//! A game's comments taken apart: a template each, their numbers, and the moves that they quote.

use shakmaty::CastlingMode;

use crate::codec::adaptive::columns::budget::Budget;
use crate::codec::adaptive::columns::field::{Kind, SpeltNumber};
use crate::codec::adaptive::columns::template;
use crate::codec::adaptive::columns::text_stream::TextStream;
use crate::game::{AnnotationKind, Game, Ply, Span};
use crate::pgn::write_move;

/// Flags in the `form` of a quoted line of moves. `FROM_BEFORE`: the line starts from the position before the move that
/// its comment follows. `IN_UCI`: it is written in UCI notation, not in SAN.
pub(crate) const FROM_BEFORE: u8 = 1;
pub(crate) const IN_UCI: u8 = 2;
#[derive(Default)]
pub(crate) struct ParsedComments {
    /// For each comment, its template's number and how many fields it has.
    pub(crate) comments: Vec<(u32, u32)>,
    pub(crate) fields: Vec<(Kind, SpeltNumber)>,
    pub(crate) lines: Vec<Ply>,
}

impl ParsedComments {
    pub(crate) fn clear(&mut self) {
        self.comments.clear();
        self.fields.clear();
        self.lines.clear();
    }
}

/// The templates of a block.
#[derive(Default)]
pub(crate) struct Templates {
    pub(crate) store: Vec<u8>,
    pub(crate) spans: Vec<Span>,
}

impl Templates {
    /// Reads each string of `stream` as a template, but at most `text_bytes` of them, since a block cannot have more
    /// templates than bytes of text.
    pub(crate) fn read(mut stream: TextStream, text_bytes: usize) -> Self {
        let mut store = Vec::new();
        let spans = std::iter::from_fn(|| stream.code(true, &mut store, Span::default())).take(text_bytes).collect();
        Self { store, spans }
    }
    /// Gives a decoded game's comments their text.
    pub(crate) fn join(&self, parsed: &ParsedComments, game: &mut Game, budget: &mut Budget) -> Option<()> {
        let mut comments = parsed.comments.iter();
        let mut fields = parsed.fields.iter();
        let mut lines = parsed.lines.as_slice();
        let Game { annotations, bytes, .. } = game;
        // Most comments have the template of the one before.
        let mut latest = None;
        let mut parts = Vec::new();
        for annotation in annotations {
            let (AnnotationKind::Comment(text) | AnnotationKind::LineComment(text)) = &mut annotation.kind else {
                continue;
            };
            let start = bytes.len();
            let &(template, _) = comments.next()?;
            if latest.replace(template) != Some(template) {
                parts.clear();
                parts.extend(
                    template::parts(self.spans[template as usize].of(&self.store))
                        .map(|(literal, kind)| (literal, padded(literal), kind)),
                );
            }
            for (literal, padded, kind) in &parts {
                let end = bytes.len() + literal.len();
                if literal.len() <= padded.len() {
                    bytes.extend_from_slice(padded);
                    bytes.truncate(end);
                } else {
                    bytes.extend_from_slice(literal);
                }
                match if kind.is_some() { *fields.next()? } else { continue } {
                    (Kind::Line, line) => {
                        for (index, &ply) in lines.split_off(..line.value as usize)?.iter().enumerate() {
                            bytes.extend((index > 0).then_some(b' '));
                            write_quoted(ply, line.form, bytes);
                        }
                    }
                    (kind, field) => kind.write(field, bytes),
                }
            }
            *text = Span::since(start, bytes);
            budget.spend(text.len())?;
        }
        Some(())
    }
}

/// The first 16 bytes of `text`, padded with zeros, so that a short text is copied in one vector move.
fn padded(text: &[u8]) -> [u8; 16] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
}

pub(crate) fn write_quoted(ply: Ply, form: u8, out: &mut Vec<u8>) {
    match ply.played.filter(|_| form & IN_UCI != 0) {
        Some(played) => played.to_uci(CastlingMode::Standard).append_ascii_to(out),
        None => write_move(ply, out),
    }
}
