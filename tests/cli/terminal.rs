//! How every command behaves towards the terminal and the system: output, Ctrl-C, scratch files and `--open`.

use crate::support::Folder;

#[test]
fn with_no_arguments_it_shows_three_things_to_try() {
    let said = Folder::new().run("").stderr;
    assert_eq!(
        said.lines()
            .filter(|line| line.starts_with("  gamepress "))
            .count(),
        3,
        "{said}"
    );
}

#[test]
fn a_finding_underlines_its_place_and_keeps_users_text_harmless() {
    let folder = Folder::with(&[(
        "game.toml",
        "[deck.a]\n\t\"日本\\u001b[2J\" = 100 # \u{202e}\u{9b}31m",
    )]);
    let said = folder
        .run("build .")
        .fails_with(&["error[invalid-file]", "game.toml:2", "^^^", "hint: "])
        .stderr;
    assert!(!said.contains(['\x1b', '\u{202e}', '\u{9b}']), "{said:?}");
}

#[test]
fn a_finding_on_a_whole_row_names_its_file_once() {
    let folder = Folder::with(&[("cards.csv", "name,text\nImp,Gain 1 :no-such-icon:.")]);
    let said = folder.run("build cards.csv").succeeds().stderr;
    assert!(
        said.contains("--> cards.csv:2") && said.contains("2 | Imp,Gain") && !said.contains(":::"),
        "{said}"
    );
}

#[test]
fn build_names_older_pdfs_and_ends_with_the_print_dialogue() {
    let folder = Folder::new();
    folder.run("new .").succeeds();
    let stem = folder
        .root()
        .file_name()
        .unwrap()
        .to_string_lossy()
        .into_owned();
    let older = |args: &str| -> Vec<String> {
        let said = folder.run(args).succeeds().stdout;
        said.lines()
            .filter_map(|line| Some(line.split_once(" is older")?.0.rsplit_once(&stem)?.1.into()))
            .collect()
    };
    assert_eq!(older("build ."), [""; 0]);
    assert_eq!(older("build . --sides separate"), [".pdf"]);
    assert_eq!(older("build . --sides fold"), ["-fronts.pdf", "-backs.pdf"]);
    folder.write(&format!("out/{stem}-backs.pdf"), "mine");
    assert_eq!(older("build . --sides fold"), ["-fronts.pdf"]);

    let said = folder
        .run("build . --sides short-edge --paper letter")
        .succeeds()
        .stdout;
    let dialogue = said.split_once("print dialogue").unwrap().1;
    assert!(
        ["Letter", "100%", "short edge"]
            .iter()
            .all(|words| dialogue.contains(words)),
        "{said}"
    );
    assert_eq!(dialogue.lines().count(), 4);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    use crate::served::wait_for;
    use crate::support::Folder;

    fn command(folder: &Folder, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gamepress"));
        command
            .current_dir(folder.root())
            .env("GAMEPRESS_CACHE", folder.cache())
            .args(args.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        command
    }

    fn scratch(folder: &Folder) -> usize {
        let names = std::fs::read_dir(folder.path("out"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().file_name());
        names
            .filter(|name| name.to_string_lossy().starts_with(".gamepress-"))
            .count()
    }

    /// Killed when the test ends, however that happens.
    struct Running(Child);

    impl Drop for Running {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    const ENDLESS: &str =
        "simulate reversi --bots mcts:1000000 --threads 1 --report out/report.html";

    #[test]
    fn a_failed_write_to_standard_output_fails_the_command() {
        let folder = Folder::new();
        for args in [
            "list",
            "schema",
            "--help",
            "completions bash",
            "list reversi --json",
            "preview reversi --port 0",
        ] {
            let full = std::fs::File::options()
                .write(true)
                .open("/dev/full")
                .unwrap();
            let output = command(&folder, args).stdout(full).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{args}");
            assert_eq!(
                String::from_utf8_lossy(&output.stderr)
                    .matches("standard output")
                    .count(),
                1,
                "{args}"
            );
        }
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(
            command(&folder, "schema")
                .stdout(writer)
                .status()
                .unwrap()
                .success()
        );
    }

    #[test]
    fn the_next_run_removes_a_killed_runs_files_and_no_others() {
        let folder = Folder::with(&[
            ("out/.gamepress-notes.txt", "mine"),
            ("out/.gamepress-a1B2c3/export/1.png", ""),
        ]);
        let running = Running(command(&folder, ENDLESS).spawn().unwrap());
        wait_for(|| !folder.path("out/.gamepress-a1B2c3").exists() && scratch(&folder) == 2);
        folder.run("calibrate").succeeds();
        assert_eq!(scratch(&folder), 2, "a live run keeps its file");
        drop(running);
        folder.run("calibrate").succeeds();
        assert_eq!(
            (scratch(&folder), folder.read("out/.gamepress-notes.txt")),
            (1, b"mine".to_vec())
        );
    }

    #[test]
    fn a_second_ctrl_c_stops_a_busy_program() {
        let folder = Folder::new();
        let mut running = Running(command(&folder, ENDLESS).spawn().unwrap());
        wait_for(|| scratch(&folder) == 1);
        wait_for(|| {
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", running.0.id())])
                .status()
                .unwrap();
            running.0.try_wait().unwrap().is_some()
        });
        assert!(matches!(running.0.wait().unwrap().code(), Some(0 | 130)));
    }

    #[test]
    fn open_hands_the_result_to_the_systems_opener() {
        let folder = Folder::with(&[
            ("a.csv", "name,cost\nElf,1"),
            ("bin/xdg-open", "#!/bin/sh\necho \"$1\" >> opened"),
        ]);
        std::fs::set_permissions(
            folder.path("bin/xdg-open"),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        let opened = |what: &str| {
            std::fs::read_to_string(folder.path("opened")).is_ok_and(|all| all.contains(what))
        };
        for (args, what) in [
            ("build a.csv --open", "/out/a.pdf"),
            ("preview a.csv --port 0 --open", "http://127.0.0.1:"),
        ] {
            let _running = Running(
                command(&folder, args)
                    .env("PATH", folder.path("bin"))
                    .spawn()
                    .unwrap(),
            );
            wait_for(|| opened(what));
        }
        let output = command(&folder, "build a.csv --open")
            .env("PATH", folder.path("none"))
            .output()
            .unwrap();
        assert!(
            output.status.success()
                && String::from_utf8_lossy(&output.stderr).contains("open it yourself")
        );
    }
}
