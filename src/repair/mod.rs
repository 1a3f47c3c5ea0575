//! Two ideas that mend damaged bytes. Archives use both, and neither knows of chess or archives.

pub mod coins;
pub mod latin;
