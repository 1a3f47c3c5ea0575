//! The steps of encoding in which the encoder has a choice, such as how to split a comment. A decoder takes whatever
//! was chosen, so all of this is free to change, and every format shares it.

pub(super) mod comments;
pub(super) mod final_position;
pub(super) mod orders;
pub(super) mod text;
