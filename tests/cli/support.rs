//! A scratch folder to run gamepress in, and ways to look at what it wrote.

use std::path::{Path, PathBuf};

/// The folder, and a cache of its own, which keeps the tests out of the user's.
pub struct Folder(tempfile::TempDir, tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder::new();
        for (name, text) in files.iter() {
            folder.write(name, text);
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn cache(&self) -> &Path {
        self.1.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Runs gamepress here. The arguments are split at spaces.
    #[track_caller]
    pub fn run(&self, args: &str) -> Run {
        self.run_with_input(&args.split_whitespace().collect::<Vec<_>>(), "")
    }

    #[track_caller]
    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        // The variable names an installed program, to be tried in place of the one just built.
        let program = std::env::var_os("GAMEPRESS_PROGRAM");
        let program = program.unwrap_or(env!("CARGO_BIN_EXE_gamepress").into());
        let mut command = assert_cmd::Command::new(program);
        let output = command
            .current_dir(self.root())
            .env("GAMEPRESS_CACHE", self.cache())
            .args(args)
            .write_stdin(input)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let run = Run {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(
            (0..=2).contains(&run.status),
            "gamepress {args:?} crashed: {}",
            run.stderr
        );
        run
    }
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Expects exit status 1 and a message with each of `words`.
    #[track_caller]
    pub fn fails_with(self, words: &[&str]) -> Run {
        assert_eq!(self.status, 1, "{}{}", self.stdout, self.stderr);
        for word in words.iter() {
            assert!(
                self.stderr.contains(word),
                "no `{word}` in: {}",
                self.stderr
            )
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    /// The codes of the findings that `check --json` gave.
    #[track_caller]
    pub fn codes(&self) -> Vec<String> {
        self.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["code"].as_str().unwrap().into())
            .collect()
    }
}

/// Whether a test that needs another program can run. Under CI it must, so there a missing program fails the test.
pub fn has_program(name: &str) -> bool {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&file).is_file());
    assert!(found || std::env::var_os("CI").is_none(), "CI needs {name}");
    if !found {
        // Past the test harness, which hides what a passing test prints.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {name} is not installed\n").as_bytes(),
        );
    }
    found
}
