//! A difference in Elo from a score, and its margin of error, by the logistic model.

/// 95% of a normal distribution lies within so many standard deviations of its mean.
const DEVIATIONS: f64 = 1.959_963_984_540_054;

/// The difference that gives this share of the points. `None` unless it lies between 0 and 1.
fn difference(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// How many games a side has lost, drawn and won, by its half points in each.
#[derive(Clone, Copy, Default)]
pub(super) struct Results(pub(super) [u64; 3]);

/// Sums over the pairs among a side's games, in half points.
#[derive(Clone, Copy, Default)]
pub(super) struct PairSums {
    pairs: u64,
    sums: u64,
    products: u64,
}

impl PairSums {
    pub(super) fn add(&mut self, halves: [u8; 2]) {
        self.pairs += 1;
        self.sums += u64::from(halves[0] + halves[1]);
        self.products += u64::from(halves[0] * halves[1]);
    }
}

impl Results {
    fn games(self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    pub(super) fn points(self) -> f64 {
        self.0[2] as f64 + self.0[1] as f64 / 2.0
    }

    pub(super) fn score(self) -> Option<f64> {
        (self.games() > 0.0).then(|| self.points() / self.games())
    }

    pub(super) fn elo_difference(self) -> Option<f64> {
        difference(self.score()?)
    }

    /// Half the width of the 95% interval of `elo_difference`. `None` if that interval has no end.
    ///
    /// The variance treats a pair as one sample, and so any game without a pair. Where all games are in pairs it is that
    /// of the pentanomial model, and where none are that of the trinomial one, both as fastchess has them.
    pub(super) fn elo_error(self, PairSums { pairs, sums, products }: PairSums) -> Option<f64> {
        let score = self.score()?;
        let square = |(points, games): (f64, u64)| games as f64 * (points - score).powi(2);
        let squares: f64 = [0.0, 0.5, 1.0].into_iter().zip(self.0).map(square).sum();
        // The square of a pair's deviation is that of each game, and twice the product of the two.
        let products = products as f64 / 4.0 - score * sums as f64 / 2.0 + pairs as f64 * score * score;
        let margin = DEVIATIONS * (squares + 2.0 * products).max(0.0).sqrt() / self.games();
        Some((difference(score + margin)? - difference(score - margin)?) / 2.0)
    }
}
