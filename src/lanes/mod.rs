//! Plays through many games of ordinary chess side by side, so that one vector instruction serves several. Each game
//! has a *lane* for as long as it lasts. The quick reader checks its SAN here, and the columnar codec codes its moves.

pub(crate) mod boards;
pub(crate) mod check_san;
pub(crate) mod driver;
pub(crate) mod kernel;
pub(crate) mod mainline;
pub(crate) mod simd;
pub(crate) mod step;
