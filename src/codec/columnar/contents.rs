//! What a block holds, decoded as far as a reader has asked.

use super::columns::decode::{BITS, Columns, ENDINGS, FIRST_TAG, ORDERS, PLIES, STYLES, usual_bits};
use super::fault::{Decoded, MALFORMED, OrFault, Stream, TOO_LARGE};
use super::layout::exceptions::Exceptions;
use super::layout::spelling::Spellings;
use super::suffixes::decode::Comments;
use super::templates::field::Kind;
use crate::bytes::wire;
use crate::container::Block;
use crate::pgn::quick::style::{Form, NUMBERS, Style};

/// The most games in a block.
pub(crate) const MOST_GAMES: usize = 1 << 15;
/// How many streams every block with games has: the columns, the moves, the exceptions, and six for the comments. A
/// stream of spellings may follow.
pub(crate) const STREAMS: usize = 9;

pub(crate) struct Contents<'a> {
    pub(crate) block: &'a Block,
    pub(crate) streams: Vec<&'a [u8]>,
    pub(crate) columns: Columns<'a>,
    /// The distinct styles, indexed by their templates' numbers in the column of styles.
    styles: Vec<Style>,
    /// The indices of the paired column of `White` and `Black`, and of the column of `FEN`.
    pub(crate) players: Option<usize>,
    pub(crate) fens: Option<usize>,
    /// Each game's number of plies, and the first bit of its moves. `decode_shapes` fills both.
    pub(crate) plies: Vec<u32>,
    pub(crate) first_bits: Vec<usize>,
    pub(crate) comments: Comments,
    pub(crate) exceptions: Exceptions,
    pub(crate) spellings: Spellings,
}

impl<'a> Contents<'a> {
    /// Splits a block into its streams and columns, and decodes none of them yet.
    pub(crate) fn new(block: &'a Block) -> Decoded<Self> {
        (block.games <= MOST_GAMES)
            .then_some(())
            .or_fault(Stream::Data, "there are more games than a block may have")?;
        let streams = wire::split(&block.data, STREAMS + 1).filter(|streams| streams.len() >= STREAMS);
        let streams = streams.or_fault(Stream::Data, "the list of streams is malformed")?;
        let columns = Columns::parse(streams[0], block.games, block.text_bytes).or_fault(Stream::Columns, MALFORMED)?;
        let named = |name: &[u8], is_paired| {
            (FIRST_TAG..columns.all.len())
                .find(|&place| (columns.all[place].name, columns.all[place].is_paired) == (name, is_paired))
        };
        Ok(Self {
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

    pub(crate) fn decode_column(&mut self, place: usize) -> Decoded<()> {
        self.columns.decode(place).ok_or_else(|| self.column_at(place).fault(MALFORMED))
    }

    /// A column as an error names it.
    pub(crate) fn column_at(&self, place: usize) -> Stream {
        const FIXED: [&str; FIRST_TAG] = ["order", "style", "ending", "plies", "bits"];
        let tags = self.columns.all.get(place).map(|column| column.tag_names().join(&b'/')).unwrap_or_default();
        Stream::Column(FIXED.get(place).map_or_else(|| tags.escape_ascii().to_string(), |name| (*name).to_owned()))
    }

    pub(crate) fn decode_styles(&mut self) -> Decoded<()> {
        self.decode_column(STYLES)?;
        let templates = &self.columns.all[STYLES].templates;
        let styles = (0..templates.len() as u32).map(|number| Style::from_bytes(templates.plain(number)?));
        let styles: Option<_> = styles.collect();
        self.styles = styles.ok_or_else(|| self.column_at(STYLES).fault("a style is not five or six bytes"))?;
        Ok(())
    }

    #[inline]
    pub(crate) fn style(&self, game: usize) -> Style {
        self.styles.get(self.columns.all[STYLES].template(game) as usize).copied().unwrap_or_default()
    }

    /// Whether any game has `form` or a later variant of `Form`. The styles must be decoded.
    pub(crate) fn has(&self, form: Form) -> bool {
        self.styles.iter().any(|style| style.form >= form)
    }

    /// Decodes a tag's column and the columns that it quotes. Gives whether its values need the games' final positions.
    pub(crate) fn decode_tag(&mut self, place: usize) -> Decoded<bool> {
        self.decode_column(place)?;
        let templates = &self.columns.all[place].templates;
        let has = |kinds: &[Kind]| {
            (0..templates.len() as u32)
                .flat_map(|number| templates.fields(number))
                .any(|field| kinds.contains(&field.kind))
        };
        let has_names = has(&[Kind::White, Kind::Black]);
        let has_positions = has(&[Kind::Position]);
        let fields = (0..templates.len() as u32).flat_map(|number| templates.fields(number));
        let mut quoted: Vec<usize> =
            fields.filter(|field| field.kind == Kind::Tag).map(|field| field.series.into()).collect();
        quoted.extend(self.players.filter(|_| has_names));
        quoted.into_iter().try_for_each(|place| self.decode_column(place))?;
        Ok(has_positions)
    }

    /// Whether a game's `FEN` tag is stored as a reference to its final position, so that neither is known. Version 2.0
    /// wrote such a reference for a game that ends where it starts. The `FEN` column must be decoded.
    pub(crate) fn has_lost_start(&self, game: usize) -> bool {
        let Some(fens) = self.fens.map(|place| &self.columns.all[place]) else { return false };
        self.style(game).origin.has_fen
            && fens.templates.fields(fens.template(game)).any(|field| field.kind == Kind::Position)
    }

    /// Decodes what it takes to find and to start each game's moves.
    pub(crate) fn decode_shapes(&mut self) -> Decoded<()> {
        [PLIES, BITS].into_iter().try_for_each(|place| self.decode_column(place))?;
        if let Some(fens) = self.fens {
            self.decode_tag(fens)?;
        }
        // A move takes at least two bytes of text.
        let mut plies_left = self.block.text_bytes / 2;
        let mut bit = 0usize;
        self.plies.reserve_exact(self.block.games - self.plies.len());
        self.first_bits.reserve_exact(self.block.games - self.first_bits.len());
        for game in self.plies.len()..self.block.games {
            let plies = usize::try_from(self.columns.all[PLIES].number(0, game)).ok();
            let plies = plies.filter(|&plies| plies < 2 * NUMBERS && plies <= plies_left);
            let plies = plies.ok_or_else(|| self.column_at(PLIES).fault(TOO_LARGE))?;
            plies_left -= plies;
            self.plies.push(plies as u32);
            self.first_bits.push(bit);
            let bits = usual_bits(plies as i64).checked_add(self.columns.all[BITS].number(0, game));
            let end = bits.and_then(|bits| bit.checked_add(bits.try_into().ok()?));
            let end = end.filter(|&end| end <= 8 * self.streams[1].len());
            bit = end.or_fault(Stream::Moves, "a game's bits lie outside it")?;
        }
        Ok(())
    }

    pub(crate) fn decode_comments(&mut self) -> Decoded<()> {
        self.decode_shapes()?;
        if self.comments.runs.starts.is_empty() {
            self.comments = Comments::decode(&self.streams[3..], &self.plies, self.block.text_bytes)?;
        }
        Ok(())
    }

    /// Decodes all that it takes to write the games, but for their moves.
    pub(crate) fn decode_text(&mut self) -> Decoded<()> {
        let tags = FIRST_TAG..self.columns.all.len();
        [ORDERS, ENDINGS].into_iter().chain(tags).try_for_each(|place| self.decode_column(place))?;
        let spellings = self.streams.get(STREAMS);
        let text_bytes = self.block.text_bytes;
        let exceptions =
            Exceptions::decode(self.streams[2], self.block.games, spellings.is_some(), 2 * text_bytes + 64);
        self.exceptions = exceptions.or_fault(Stream::Exceptions, MALFORMED)?;
        if let Some(spellings) = spellings {
            self.spellings = Spellings::decode(spellings, text_bytes).or_fault(Stream::Spellings, MALFORMED)?;
        }
        self.decode_comments()
    }
}
