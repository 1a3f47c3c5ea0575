//! The sources that were named on the command line.

use std::path::{Path, PathBuf};

use super::console::Console;
use crate::error::Result;
use crate::files::{Attributes, Source};
use indicatif::ProgressBar;
use same_file::Handle;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name of a source, for messages.
pub fn name(path: &Path) -> PathBuf {
    Source::new(path).name().to_owned()
}

/// The files that were named, or else standard input.
pub fn or_standard(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

/// Whether an input is an ordinary file, and the same as `other`.
pub fn is_file(input: &Path, other: &Handle) -> bool {
    let handle = if is_standard(input) {
        Handle::stdin().ok()
    } else {
        input.is_file().then(|| Handle::from_path(input).ok()).flatten()
    };
    handle.is_some_and(|handle| handle == *other && handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

/// For a file that is made of `inputs`.
pub fn attributes(inputs: &[PathBuf]) -> Attributes {
    let metadata =
        |input: &PathBuf| if is_standard(input) { Handle::stdin()?.as_file().metadata() } else { input.metadata() };
    Attributes::of(inputs.iter().flat_map(metadata))
}

/// The sources, and a bar that shows how much of them is read. It is an error if one is missing, before any work is done.
pub fn with_progress(files: &[PathBuf], console: &Console) -> Result<(Vec<Source>, ProgressBar)> {
    let sources: Vec<_> = files.iter().map(Source::new).collect();
    let bar = console.progress(sources.iter().map(Source::length).collect::<Result<Vec<_>>>()?.into_iter().sum());
    let watch = |source: Source| {
        let bar = bar.downgrade();
        source.progress(move |bytes| {
            bar.upgrade().iter().for_each(|bar| bar.inc(bytes));
            Ok(())
        })
    };
    Ok((sources.into_iter().map(watch).collect(), bar))
}
