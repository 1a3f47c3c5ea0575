//! Turns values into file names that every common file system accepts and tells apart.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

const LONGEST_BYTES: usize = 120;
/// Names that Windows reserves for devices, with any extension. `com` and `lpt` are reserved when a digit follows.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

fn harmless(value: &str) -> String {
    let is_barred = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let mut name: String = value.chars().map(|letter| if is_barred(letter) { '_' } else { letter }).collect();
    name.truncate(name.floor_char_boundary(LONGEST_BYTES));
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_device = DEVICES[..4].contains(&stem.as_str())
        || stem.len() == 4
            && stem.ends_with(|last: char| last.is_ascii_digit())
            && DEVICES[4..].iter().any(|device| stem.starts_with(device));
    let before = if name.is_empty() || name.starts_with(['.', '-', ' ']) || is_device { "_" } else { "" };
    let after = if name.ends_with(['.', ' ']) { "_" } else { "" };
    format!("{before}{name}{after}")
}

/// Gives each value a name of its own. Where two would have the same, in any letter case, the later gets `~2`, `~3` and so on.
#[derive(Default)]
pub(super) struct FileNames {
    taken: FxHashSet<String>,
    counts: FxHashMap<String, u64>,
}

impl FileNames {
    /// Returns an unused file name for `value`. An unknown value, `None`, is named `unknown`.
    pub(super) fn add(&mut self, value: Option<&str>) -> String {
        let folded = |name: &str| name.to_lowercase().to_uppercase().nfkd().collect::<String>();
        let name = harmless(value.unwrap_or("unknown"));
        let count = self.counts.entry(folded(&name)).or_default();
        loop {
            *count += 1;
            let own = if *count == 1 { name.clone() } else { format!("{name}~{count}") };
            if self.taken.insert(folded(&own)) {
                return own;
            }
        }
    }
}
