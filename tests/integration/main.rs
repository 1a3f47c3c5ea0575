//! The tests of the command and the public interface. They are one program, since each would link the library anew.

mod answers;
mod best;
#[cfg(feature = "cli")]
mod common;
mod compress;
mod copies;
mod corpus;
mod database;
mod differential;
mod explorer;
mod filters;
mod follow;
mod frozen;
mod frozen_answers;
mod habits;
mod http;
mod keeping;
mod layers;
mod layouts;
mod manual;
mod mishaps;
mod model;
#[cfg(feature = "cli")]
mod odd_fens;
mod odd_pgn;
mod query;
mod questions;
#[cfg(feature = "export")]
mod random;
mod record;
mod refusals;
mod repair;
mod sources;
mod tables;
mod terminal;
mod train;
mod values;
