//! A game's values, as the library offers them.

use std::time::Duration;

use shakmaty::Color;

use super::{Date, Doubt, Evaluation, Reading, Row, TimeControl};
use crate::encoding::Encoding;
use crate::game::Game;

impl Game {
    pub(crate) fn row(&self) -> Row<'_> {
        Row::new(self.lend(), None, None)
    }

    /// For each mainline ply, what the comments after it say, outside variations.
    ///
    /// ```
    /// use plypack::{Evaluation, Game};
    ///
    /// let game = Game::from_pgn(b"1. e4 {[%eval 0.3] [%clk 0:02:59.5]} e5 {-M4/20 0.1s} *")?;
    /// assert_eq!(game.readings()[0].clock.map(|clock| clock.as_millis()), Some(179_500));
    /// assert_eq!(game.evaluations(), [Some(Evaluation::Centipawns(30)), Some(Evaluation::Mate(2))]);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn readings(&self) -> Vec<Reading> {
        self.row().readings().to_vec()
    }

    /// For each mainline ply, the time that its player had left.
    pub fn clocks(&self) -> Vec<Option<Duration>> {
        self.row().times().iter().map(|reading| reading.clock).collect()
    }

    /// For each mainline ply, the time that it took: as its comment says, or else from its player's last two clocks
    /// and the time control. `docs/reading.md` gives the rules.
    pub fn times_spent(&self) -> Vec<Option<Duration>> {
        self.row().times_spent()
    }

    /// For each mainline ply, its evaluation from White's side.
    pub fn evaluations(&self) -> Vec<Option<Evaluation>> {
        self.row().readings().iter().map(|reading| reading.evaluation).collect()
    }

    /// Whether a comment of the mainline holds a score, also one whose value is in doubt.
    pub fn has_evaluations(&self) -> bool {
        self.row().has_scores()
    }

    /// A player's rating, from `WhiteElo` or `BlackElo`. It may be marked as provisional, and 0 is none.
    ///
    /// ```
    /// use plypack::shakmaty::Color;
    ///
    /// let game = plypack::Game::from_pgn(b"[WhiteElo \"1500?\"]\n[BlackElo \"-\"]\n\n*")?;
    /// assert_eq!(Color::ALL.map(|color| game.rating(color)), [Some(1500), None]);
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn rating(&self, color: Color) -> Option<u32> {
        self.row().rating(color)
    }

    /// The tags' names and values, decoded from `encoding`. Of a repeated tag, only the first is given. The flag is
    /// true if some bytes were not valid in the encoding.
    pub fn decoded_tags(&self, encoding: Encoding) -> (Vec<(String, String)>, bool) {
        let row = self.row();
        (row.tags(encoding).map(|(name, value)| (name.into(), value.into())).collect(), row.misfit.get().is_some())
    }

    /// The game's date: from the `Date` tag, or from `UTCDate` if that is more complete.
    pub fn date(&self) -> Option<Date> {
        self.row().date()
    }

    /// From the `TimeControl` tag, or from `WhiteTimeControl` and `BlackTimeControl` if they agree.
    pub fn time_control(&self) -> Option<TimeControl> {
        self.row().time_control()
    }

    /// Why some of its values are missing although it seems to give them.
    ///
    /// ```
    /// let game = plypack::Game::from_pgn(b"1. e4 {[%eval 2]} *")?;
    /// assert_eq!((game.evaluations(), game.doubts()), (vec![None], vec![plypack::Doubt::ScoreUnit]));
    /// # Ok::<(), plypack::Error>(())
    /// ```
    pub fn doubts(&self) -> Vec<Doubt> {
        let row = self.row();
        _ = (row.readings(), row.times_spent(), row.time_control(), row.date(), row.result());
        row.doubts.get().iter().collect()
    }
}
