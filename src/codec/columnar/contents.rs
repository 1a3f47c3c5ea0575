//! What a block holds, decoded as far as a reader has asked.

use super::column::{BITS, Columns, ENDINGS, FIRST_TAG, ORDERS, PLIES, STYLES, usual_bits};
use super::comments::Comments;
use super::exceptions::Exceptions;
use super::field::Kind;
use super::spelling::Spellings;
use super::style::{Form, Style};
use crate::bytes::wire;
use crate::container::Block;

pub(super) const MOST_GAMES: usize = 1 << 15;
/// The columns, the moves, the exceptions, and the six of the comments. The spellings may follow.
pub(super) const STREAMS: usize = 9;

pub(super) struct Contents<'a> {
    pub(super) block: &'a Block,
    pub(super) streams: Vec<&'a [u8]>,
    pub(super) columns: Columns<'a>,
    /// By their templates' numbers.
    styles: Vec<Style>,
    /// The places of the columns `White` and `Black`, and `FEN`.
    pub(super) players: Option<usize>,
    pub(super) fens: Option<usize>,
    /// For each game, once its shape is decoded.
    pub(super) plies: Vec<u32>,
    pub(super) first_bits: Vec<usize>,
    pub(super) comments: Comments,
    pub(super) exceptions: Exceptions,
    pub(super) spellings: Spellings,
}

impl<'a> Contents<'a> {
    /// Decodes nothing yet.
    pub(super) fn new(block: &'a Block) -> Option<Self> {
        let streams = wire::split(&block.data, STREAMS + 1)
            .filter(|streams| streams.len() >= STREAMS && block.games <= MOST_GAMES)?;
        let columns = Columns::parse(streams[0], block.games, block.text_bytes)?;
        let named = |name: &[u8], is_paired| {
            (FIRST_TAG..columns.all.len())
                .find(|&place| (columns.all[place].name, columns.all[place].is_paired) == (name, is_paired))
        };
        Some(Self {
            block,
            streams,
            players: named(b"", true),
            fens: named(b"FEN", false),
            columns,
            styles: Vec::new(),
            plies: Vec::new(),
            first_bits: Vec::new(),
            comments: Comments::default(),
            exceptions: Exceptions::default(),
            spellings: Spellings::default(),
        })
    }

    pub(super) fn decode_styles(&mut self) -> Option<()> {
        self.columns.decode(STYLES)?;
        let templates = &self.columns.all[STYLES].templates;
        self.styles = (0..templates.len() as u32)
            .map(|number| Style::from_bytes(templates.plain(number)?))
            .collect::<Option<_>>()?;
        Some(())
    }

    #[inline]
    pub(super) fn style(&self, game: usize) -> Style {
        self.styles.get(self.columns.all[STYLES].template(game) as usize).copied().unwrap_or_default()
    }

    /// Whether a game of at least this form is there.
    pub(super) fn has(&self, form: Form) -> bool {
        self.styles.iter().any(|style| style.form >= form)
    }

    /// Decodes a tag's column, and gives whether it takes the final positions.
    pub(super) fn decode_tag(&mut self, place: usize) -> Option<bool> {
        self.columns.decode(place)?;
        let templates = &self.columns.all[place].templates;
        let has = |kinds: &[Kind]| {
            (0..templates.len() as u32)
                .flat_map(|number| templates.fields(number))
                .any(|field| kinds.contains(&field.kind))
        };
        let (has_names, has_positions) = (has(&[Kind::White, Kind::Black]), has(&[Kind::Position]));
        let fields = (0..templates.len() as u32).flat_map(|number| templates.fields(number));
        let mut quoted: Vec<usize> =
            fields.filter(|field| field.kind == Kind::Tag).map(|field| field.series.into()).collect();
        quoted.extend(self.players.filter(|_| has_names));
        quoted.into_iter().try_for_each(|place| self.columns.decode(place))?;
        Some(has_positions)
    }

    /// Whether a game's `FEN` tag is stored as its final position, so that neither is known. Version 2.0 wrote that for a
    /// game that ends where it starts. Its column must be decoded.
    pub(super) fn has_lost_start(&self, game: usize) -> bool {
        let Some(fens) = self.fens.map(|place| &self.columns.all[place]) else { return false };
        self.style(game).origin.has_fen
            && fens.templates.fields(fens.template(game)).any(|field| field.kind == Kind::Position)
    }

    /// Decodes what it takes to find and to start each game's moves.
    pub(super) fn decode_shapes(&mut self) -> Option<()> {
        [PLIES, BITS].into_iter().try_for_each(|place| self.columns.decode(place))?;
        if let Some(fens) = self.fens {
            self.decode_tag(fens)?;
        }
        let (mut budget, mut bit, columns) = (self.block.text_bytes / 2, 0usize, &self.columns.all);
        for game in self.plies.len()..self.block.games {
            let plies = u32::try_from(columns[PLIES].number(0, game))
                .ok()
                .filter(|&plies| (plies as usize) < 2 * super::style::NUMBERS)?;
            budget = budget.checked_sub(plies as usize)?;
            self.plies.push(plies);
            self.first_bits.push(bit);
            let bits = usual_bits(plies.into()).checked_add(columns[BITS].number(0, game))?;
            bit = bit.checked_add(bits.try_into().ok()?).filter(|&end| end <= 8 * self.streams[1].len())?;
        }
        Some(())
    }

    pub(super) fn decode_comments(&mut self) -> Option<()> {
        self.decode_shapes()?;
        if self.comments.runs.starts.is_empty() {
            self.comments = Comments::decode(&self.streams[3..], &self.plies, self.block.text_bytes)?;
        }
        Some(())
    }

    /// Decodes all that it takes to write the games, but for their moves.
    pub(super) fn decode_text(&mut self) -> Option<()> {
        [ORDERS, ENDINGS]
            .into_iter()
            .chain(FIRST_TAG..self.columns.all.len())
            .try_for_each(|place| self.columns.decode(place))?;
        let (spellings, text_bytes) = (self.streams.get(STREAMS), self.block.text_bytes);
        self.exceptions =
            Exceptions::decode(self.streams[2], self.block.games, spellings.is_some(), 2 * text_bytes + 64)?;
        if let Some(spellings) = spellings {
            self.spellings = Spellings::decode(spellings, text_bytes)?;
        }
        self.decode_comments()
    }
}
