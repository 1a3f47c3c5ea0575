//! The blank line that separates two games when their texts are joined.

/// The line breaks to add after `text` so that it ends with a blank line. Empty text needs none.
pub(crate) fn blank_line_after(text: &[u8]) -> &'static [u8] {
    let blanks = &text[text.trim_ascii_end().len()..];
    let count = |byte| blanks.iter().filter(|&&blank| blank == byte).count();
    match (count(b'\n'), count(b'\r')) {
        _ if text.is_empty() => b"",
        (2.., _) | (0, 2..) => b"",
        (1, 0) => b"\n",
        (1, _) => b"\r\n",
        _ => b"\n\n",
    }
}
