//! Interprets tags and comments as dates, ratings, clocks, evaluations and so on. Each kind of value has one parser,
//! which query conditions, JSON output and the library share.

mod clock;
mod column;
mod date;
mod doubt;
mod evaluation;
mod mailbox;
mod notes;
mod number;
mod of_game;
mod opening;
mod outcome;
mod ply_column;
mod ply_values;
mod reading;
mod remark;
mod remark_plan;
mod row;
mod score;
mod server;
mod short_clocks;
mod strip;
pub(crate) mod suffix;
mod tag_kind;
mod text;
mod time_control;
mod timing;
mod walk;

pub(crate) use clock::parse as parse_clock;
pub(crate) use column::{Column, TIME_TAGS, Value, seconds};
pub use date::Date;
pub(crate) use date::time_of_day;
pub use doubt::Doubt;
pub(crate) use doubt::{DoubtTally, Doubts};

pub(crate) use mailbox::polyglot_key;
pub(crate) use number::{Decimal, as_rating, decimal, rating};
pub use opening::Opening;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub use opening::load_openings;
pub(crate) use outcome::Outcome;
pub(crate) use ply_column::{PlyColumn, PlyKind};
pub(crate) use ply_values::PlyValues;
pub use reading::{Evaluation, Reading};
pub(crate) use remark::Remark;
pub(crate) use remark_plan::RemarkPlan;
pub(crate) use row::Row;
pub use strip::Strip;
pub(crate) use tag_kind::TagKind;
pub(crate) use text::{as_typed, is_unknown, without_accents};
pub(crate) use time_control::Periods;
pub use time_control::TimeControl;
pub use walk::Element;
