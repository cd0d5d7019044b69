//! Runs the `grundy` binary in a folder of its own.
#![allow(dead_code, reason = "each test binary uses a different part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// The binary under test: the one that `GRUNDY_BINARY` names, or else this build's.
pub fn binary() -> String {
    std::env::var("GRUNDY_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_grundy").into())
}

/// An empty folder to run commands in.
pub struct Folder(TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of the files here, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `grundy` with the arguments of `line`, in which single quotes group words.
    pub fn command(&self, line: &str) -> Command {
        let parts = line.split('\'').enumerate();
        let words = parts.flat_map(|(place, part)| {
            if place % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        });
        let mut command = Command::new(binary());
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let output = assert_cmd::Command::from_std(self.command(line))
            .write_stdin(input.as_ref())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).exits(0).stdout
    }

    /// The `--json` output of a command that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).exits(0).json()
    }

    /// The most mebibytes that a command, which must exit with `code`, was seen to hold, not counting mapped files.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn peak_memory(&self, line: &str, code: i32) -> u64 {
        let mut command = self.command(line);
        let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let held = status.lines().find_map(|it| it.strip_prefix("RssAnon:"));
            peak = peak.max(held.map_or(0, |it| it.trim_end_matches("kB").trim().parse().unwrap()));
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().code() == Some(code) && peak > 0);
        peak >> 10
    }

    /// Asserts that a command exits with 2, says `cause`, and leaves no new file.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let before = self.files();
        let ran = self.run(line).exits(2);
        assert!(
            ran.stderr.contains(cause) && !ran.stderr.contains("panicked"),
            "`{line}` should say `{cause}`:\n{}",
            ran.stderr
        );
        assert_eq!(self.files(), before, "`{line}` left a file");
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The value of a measure, such as `measure("wythoff --max 9", "sum of G")`.
#[track_caller]
pub fn measure(table: &str, measure: &str) -> Value {
    Folder::new().json(&format!("measure {table} '{measure}'"))["value"].take()
}

/// The values of a table in table order, with spaces between.
#[track_caller]
pub fn values(folder: &Folder, table: &str) -> String {
    let csv = folder.ok(&format!("export {table}"));
    let values = csv
        .lines()
        .skip(1)
        .filter_map(|line| line.rsplit(',').next());
    values.collect::<Vec<_>>().join(" ")
}

/// The path of a file of published values. They are under other licences, so they are kept outside the project.
pub fn published(file: &str) -> String {
    let folder = std::env::var("GRUNDY_PUBLISHED")
        .expect("GRUNDY_PUBLISHED should name the folder of published values");
    std::path::absolute(Path::new(&folder).join(file))
        .unwrap()
        .display()
        .to_string()
}
