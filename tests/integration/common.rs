//! Runs the `plypack` command in a folder of its own.
#![cfg_attr(not(all(feature = "cli", target_os = "linux")), allow(dead_code))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn sample() -> Vec<u8> {
    fs::read(project("data/sample.pgn")).unwrap()
}

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: Vec<u8>,
    pub said: String,
}

impl Ran {
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.out).unwrap()
    }

    pub fn json(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks the exit code, and that standard error holds `words`.
    #[track_caller]
    pub fn ends(self, code: i32, words: &str) -> Self {
        assert!(self.code == Some(code) && self.said.contains(words), "exit {:?}: {}", self.code, self.said);
        self
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `a.pgn` and its archive `a.plp`.
    pub fn with(text: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write("a.pgn", text);
        folder.ok("compress a.pgn -o a.plp");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Arguments are parted by spaces, and `_` within one is a space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plypack"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace().map(|word| word.replace('_', " ")));
        command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
        command
    }

    pub fn feed(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
        ran(self.command(arguments), input.into())
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// With each argument as it is.
    pub fn run_words(&self, words: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Ran {
        let mut command = self.command("");
        command.args(words);
        ran(command, Vec::new())
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        self.run(arguments).ends(0, "")
    }

    /// Runs a bash script with `plypack` on its path. On macOS, that is bash 3.2 with BSD's tools.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let binaries = Path::new(env!("CARGO_BIN_EXE_plypack")).parent().unwrap();
        let mut command = Command::new("bash");
        command
            .current_dir(self.0.path())
            .args(["-ec", script])
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        ran(command, Vec::new())
    }
}

pub fn ran(command: Command, input: Vec<u8>) -> Ran {
    let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
    Ran { code: output.status.code(), out: output.stdout, said: String::from_utf8_lossy(&output.stderr).into_owned() }
}

/// The placement and side to move of a game's line of JSON, without Crazyhouse's additions.
pub fn final_position(game: &Value) -> String {
    let fields: Vec<&str> = game["fen"].as_str().unwrap().split(' ').collect();
    format!("{} {}", fields[0].split('[').next().unwrap().replace('~', ""), fields[1])
}

/// The rows of a file of tab-separated values, without its heading.
pub fn table(path: &Path) -> Vec<Vec<String>> {
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(str::to_owned).collect())
        .collect()
}
