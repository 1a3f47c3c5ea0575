//! Tokens: a packed game as URL-safe base 64, with a checksum.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use crc::{CRC_17_CAN_FD, Crc};

use crate::error::{Error, Result};
use crate::game::Game;

/// Every packed game starts with this letter in base 64, and so do the tokens of formats 1 and 2, which have no check.
const UNCHECKED: &str = "C";
/// Replaces the leading `C` in a token that has a checksum. No packed game starts with `CX`, so mistyping the `D` as
/// `C` cannot get round the check.
const CHECKED: &str = "DX";
const CHECK_LETTERS: usize = 3;

/// A CRC of 17 bits, which notices every mistyped letter and every two that are swapped.
fn check_of(text: &str) -> String {
    let [_, bytes @ ..] = (Crc::<u32>::new(&CRC_17_CAN_FD).checksum(text.as_bytes()) << 6).to_be_bytes();
    URL_SAFE_NO_PAD.encode(bytes)[..CHECK_LETTERS].to_owned()
}

impl Game {
    /// [`Self::pack`] as text that is safe in a URL and never starts with `-`, with a check against slips.
    ///
    /// ```
    /// use plypack::Game;
    ///
    /// let token = Game::from_pgn(b"e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#")?.to_token()?;
    /// assert!(token.len() <= 16 && Game::from_token(&token[..token.len() - 1]).is_err());
    /// assert_eq!(Game::from_token(&token)?.to_pgn(), b"1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# *\n\n");
    /// # Ok::<(), plypack::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::pack`].
    pub fn to_token(&self) -> Result<String> {
        let token = URL_SAFE_NO_PAD.encode(self.pack()?).replacen(UNCHECKED, CHECKED, 1);
        Ok(token.clone() + &check_of(&token))
    }

    /// The inverse of [`Self::to_token`]. It also reads the tokens without a check, which start with `C`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is no token, is cut short or is mistyped; or [`Error::Newer`].
    pub fn from_token(token: &str) -> Result<Self> {
        let invalid = || Error::Invalid("this is not a plypack token, or it is cut short or mistyped".to_owned());
        let text = match token.trim() {
            token if token.starts_with(CHECKED) => {
                let parts = token.split_at_checked(token.len().saturating_sub(CHECK_LETTERS));
                let body = parts
                    .filter(|(text, check)| check_of(text) == *check)
                    .and_then(|(text, _)| text.strip_prefix(CHECKED));
                UNCHECKED.to_owned() + body.ok_or_else(invalid)?
            }
            token => token.to_owned(),
        };
        let game = Self::unpack(&URL_SAFE_NO_PAD.decode(text).map_err(|_| invalid())?);
        game.map_err(|error| if matches!(error, Error::Damaged(_)) { invalid() } else { error })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::testing::Habits;

    #[test]
    fn no_slip_gives_another_game() {
        let mut random = Random::new(1);
        for _ in 0..20 {
            let text = Habits::CLEAN.game(&mut random, &shakmaty::variant::Variant::ALL).0;
            let token = Game::from_pgn(text.as_bytes()).unwrap().to_token().unwrap();
            for place in 0..token.len() {
                let before = &token[..place];
                let after = &token[place + 1..];
                let typed =
                    base64::alphabet::URL_SAFE.as_str().chars().map(|letter| format!("{before}{letter}{after}"));
                for slip in typed.chain([before.to_owned(), format!("{before}{after}")]).filter(|slip| *slip != token) {
                    assert!(Game::from_token(&slip).is_err(), "{token} as {slip}");
                }
            }
        }
    }
}
