//! Wraps the movetext of the export format into lines, by greedy word wrap.

/// The most bytes in a line. Only a single word can be longer.
const WIDTH: usize = 79;

#[derive(Default)]
pub(super) struct Lines {
    pub(super) text: Vec<u8>,
    column: usize,
    /// The last word. It is held back until it is known whether a bracket attaches to it and makes it longer.
    waiting: Vec<u8>,
}

/// The words between blanks and control characters.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte <= b' ' || byte == 0x7f).filter(|word| !word.is_empty())
}

impl Lines {
    pub(super) fn word(&mut self, word: &[u8]) {
        if self.waiting != b"(" {
            self.place();
        }
        self.waiting.extend_from_slice(word);
    }

    pub(super) fn close_variation(&mut self) {
        if self.waiting.len() >= WIDTH - 1 {
            self.place();
        }
        self.waiting.push(b')');
    }

    /// Writes a comment in braces. Braces within `text` would end it early, or make it seem unclosed, so they become
    /// parentheses.
    pub(super) fn comment(&mut self, text: &[u8]) {
        let text: Vec<u8> = text
            .iter()
            .map(|&byte| {
                if byte == b'{' {
                    b'('
                } else if byte == b'}' {
                    b')'
                } else {
                    byte
                }
            })
            .collect();
        let mut words = words(&text);
        self.word(&[b"{", words.next().unwrap_or_default()].concat());
        for word in words {
            // A command such as `[%clk 0:01:00]` stays on one line.
            let in_command = self
                .waiting
                .rsplit(|&byte| byte == b']')
                .next()
                .is_some_and(|end| memchr::memmem::find(end, b"[%").is_some());
            if in_command && self.waiting.len() + word.len() < WIDTH - 3 {
                self.waiting.push(b' ');
            } else {
                self.place();
            }
            self.waiting.extend_from_slice(word);
        }
        self.waiting.push(b'}');
    }

    /// Puts text on lines of its own that start with `%`.
    pub(super) fn escape(&mut self, text: &[u8]) {
        self.place();
        let mut is_escaped = false;
        for word in words(text) {
            if !is_escaped || self.column + 1 + word.len() > WIDTH {
                self.end_line();
                self.put(b"%");
            }
            is_escaped = true;
            self.put(b" ");
            self.put(word);
        }
        if is_escaped {
            self.end_line();
        }
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.place();
        self.text.extend_from_slice(b"\n\n");
        self.text
    }

    fn place(&mut self) {
        let word = std::mem::take(&mut self.waiting);
        let Some(first) = word.first() else { return };
        if self.column + 1 + word.len() > WIDTH {
            self.end_line();
        }
        // In the first column `%` would start an escape line and `[` a tag, even within a comment.
        if self.column > 0 || b"%[".contains(first) {
            self.put(b" ");
        }
        self.put(&word);
    }

    fn put(&mut self, bytes: &[u8]) {
        self.text.extend_from_slice(bytes);
        self.column += bytes.len();
    }

    fn end_line(&mut self) {
        self.text.extend((std::mem::take(&mut self.column) > 0).then_some(b'\n'));
    }
}
