use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use galley_testbed::Site;

const MORPHY: &str = "Stipulation #2\nOption Variation NoBoard\nPieces\n  white Kc8 Ra1 Pb6\n  black Ka8 Bb8 Pa7b7\n";

/// A file that this process had written could not be started while another test's child still has it
/// open, so on Unix it is a link.
fn stand_in(site: &Site, name: &str) -> PathBuf {
    let path = site.path(name);
    #[cfg(unix)]
    std::os::unix::fs::symlink(Site::program("galley"), &path).unwrap();
    #[cfg(windows)]
    std::fs::copy(Site::program("galley"), path.with_extension("exe")).unwrap();
    path
}

#[test]
fn under_popeyes_names_it_answers_olive_as_popeye_does() {
    let site = Site::default();
    site.write("input", format!("BeginProblem\n{MORPHY}EndProblem"));
    for name in ["py", "popeye", "pywin64.exe", "pywinArm64.exe", "pymacArm64", "pymacIntel64"] {
        let outcome =
            site.start_at(&stand_in(&site, name), "-maxmem 512M input").finish().expect(0);
        // Olive drops the first line and the last two without looking at them.
        let lines: Vec<_> = outcome.stdout.trim().lines().collect();
        let [banner, solution @ .., "", closing] = &lines[..] else { panic!("{lines:?}") };
        assert!(banner.ends_with("(512 MB)") && closing.starts_with("solution finished. Time = "));
        assert!(solution.join("\n").trim().starts_with("1.Ra1-a6 ! zugzwang.\n"));
        assert_eq!(outcome.stderr, "");
    }
}

#[test]
fn a_refused_problem_is_named_and_the_others_are_solved() {
    let site = Site::default();
    site.write(
        "input",
        format!("BeginProblem\n{MORPHY}Condition Quidditch\nNextProblem\n{MORPHY}EndProblem\n"),
    );
    let outcome = site.run("galley solve input").expect(3);
    assert_eq!(outcome.stderr, "input:7: Galley does not have the condition `Quidditch`\n");
    assert_eq!(outcome.stdout.matches("1.Ra1-a6 !").count(), 1);
}

#[test]
fn failures_of_the_command_exit_with_2() {
    let site = Site::default();
    site.write("empty", "");
    for line in ["galley solve missing", "galley solve empty", "galley solve -maxmem lots empty"] {
        assert_ne!(site.run(line).expect(2).stderr, "");
    }
}

#[test]
fn maxtime_interrupts_and_the_protocol_gets_the_output() {
    let site = Site::default();
    site.write("input", "Begin Protocol log\nInitialGameArray Stipulation #20 End");
    let outcome = site.run("galley solve -regression -maxtime 1 input").expect(3);
    assert!(outcome.stdout.ends_with("solving interrupted.\n\n\n"));
    assert!(
        outcome.stderr.starts_with("input: so far no solution in up to "),
        "{}",
        outcome.stderr
    );
    assert_eq!(std::fs::read_to_string(site.path("log")).unwrap(), outcome.stdout);
}

#[test]
fn what_an_interrupted_search_has_proved_is_said_of_its_own_part_alone() {
    let site = Site::default();
    site.write(
        "input",
        "Begin InitialGameArray Stipulation #1 Option Duplex Twin Stipulation #20 End",
    );
    let stderr = site.run("galley solve -maxtime 1 input").expect(3).stderr;
    assert!(stderr.starts_with("input: twin b: first half of the duplex: so far no"), "{stderr}");
}

#[test]
fn set_play_and_tries_do_not_take_the_time_in_which_a_key_would_be_found() {
    let site = Site::default();
    let pieces = "Pieces White Kd6 Sf1c1 Pa2f6 Bd2c2 Black Ka1 Pg2c5a4c6 Be4f5";
    site.write("input", format!("Begin {pieces} Stipulation #15 Option SetPlay Try End"));
    let outcome = site.run("galley solve -maxtime 1 input").expect(3);
    assert!(outcome.stdout.contains("1.Bd2-c3"), "{}", outcome.stdout);
    assert!(outcome.stderr.starts_with("input: so far no other solution"), "{}", outcome.stderr);
}

#[test]
fn the_latex_file_gets_every_later_problem() {
    let site = Site::default();
    let fairy = "LaTeXPieces\ng TL Hopper\nPieces white Gh8\n";
    let (plain, latex, next) = (MORPHY, "LaTeX out.tex\n", "Next\n");
    site.write(
        "input",
        format!("Begin\n{plain}{next}{latex}{plain}{next}{latex}{fairy}{plain}End"),
    );
    assert_eq!(site.run("galley solve input").expect(0).stderr, "");
    let document = std::fs::read_to_string(site.path("out.tex")).unwrap();
    let counts =
        ["\\documentclass", "\\begin{diagram}", "{TL}{Hopper", "\\end{document}", "finished"];
    assert_eq!(counts.map(|it| document.matches(it).count()), [1, 2, 1, 1, 0], "{document}");
    assert!(document.contains("1.Ra1-a6 !"));
}

#[test]
fn the_latex_file_is_never_the_input() {
    let site = Site::default();
    let input = format!("Begin LaTeX ./input\n{MORPHY}End");
    site.write("input", &input);
    assert!(site.run("galley solve input").expect(0).stderr.contains("it is the input"));
    assert_eq!(std::fs::read_to_string(site.path("input")).unwrap(), input);
}

#[test]
fn piped_problems_are_answered_one_by_one() {
    let mut command = Command::new(Site::program("galley"));
    let mut child =
        command.arg("solve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "BeginProblem\n{MORPHY}NextProblem").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("solution finished.")));
    writeln!(stdin, "EndProblem").unwrap();
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_name_in_windows_1251_is_printed_as_it_was_typed() {
    let site = Site::default();
    let problem = b"\nPieces white Kb6 Rh1 black Ka8 Stipulation #1 End";
    site.write("input", [&b"Begin Author \xca\xf3\xe1\xe1\xe5\xeb\xfc"[..], problem].concat());
    let shown = site.run("galley solve input").expect(0).stdout;
    assert!(shown.contains("Куббель"), "{shown}");
}
