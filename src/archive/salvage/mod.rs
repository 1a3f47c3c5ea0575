//! Mends what can be mended, keeps every block that restores, and says which games are lost.
//!
//! A survey finds the whole frames, a plan sorts them into members, and the rebuild writes those.
//! Nothing counts as saved unless every byte of the old archive is accounted for.

mod mended;
mod plan;
mod rebuild;
mod report;
mod scanner;
mod survey;

use std::io::{self, Read, Seek, Write};

use mended::Mended;
use rebuild::{Decoding, rebuild};
pub use report::{Diagnosis, Loss, Salvage};
use survey::Survey;

use crate::error::{Error, Result};
use crate::game::GameNumber;

/// Writes a sound archive of all that can be saved from `input`, and decodes each block to be sure
/// of it. Damage that is wholly mended gives byte for byte the archive as it was first written.
///
/// # Errors
/// [`Error::NotAnArchive`] if no part of one is found, [`Error::Newer`], or [`Error::Io`].
pub fn salvage(input: impl Read + Seek, output: impl Write) -> Result<Salvage> {
    let mut input = Mended::new(input)?;
    rebuild(Survey::of(&mut input, true)?, &mut input, output, Decoding::Recover)
}

/// Names the damaged games, and tries a repair without writing it. To be quick, it decodes the
/// blocks only if it finds no other damage.
///
/// # Errors
/// As for [`salvage`].
pub fn diagnose(mut input: impl Read + Seek) -> Result<Diagnosis> {
    let survey = Survey::of(&mut input, false)?;
    let mut unmended = rebuild(survey.clone(), &mut input, io::sink(), Decoding::Skip);
    let mut decoding = Decoding::Skip;
    if survey.is_orderly() && unmended.as_ref().is_ok_and(|report| report.lost.is_empty()) {
        unmended = rebuild(survey, &mut input, io::sink(), Decoding::Verify);
        decoding = Decoding::Recover;
    }
    let mut input = Mended::new(input)?;
    let salvage = rebuild(Survey::of(&mut input, true)?, &mut input, io::sink(), decoding)?;
    let damaged = match unmended {
        Err(Error::NotAnArchive) => {
            vec![Loss { first: GameNumber::FIRST, games: salvage.lost.is_empty().then_some(salvage.games) }]
        }
        unmended => unmended?.lost,
    };
    Ok(Diagnosis { damaged, salvage })
}
