//! `galley convert`: what it tells, and which files it leaves alone.

use std::fs;

use crate::site;

#[test]
fn a_converted_archive_holds_the_same_problems() {
    let site = site();
    let refused = site.run("galley convert sampler.olv --output a.inp").expect(3).stderr;
    assert!(refused.ends_with("record 8 is left out: a study\n") && refused.lines().count() == 1);
    site.write("b.olv", site.run("galley convert a.inp --to olive").expect(0).stdout);
    let verdicts = |file: &str| -> Vec<_> {
        site.run(&format!("galley verify {file} --report r.jsonl"));
        let report = site.report("r.jsonl").into_iter();
        report.map(|line| [line["problem"].clone(), line["verdict"].clone()]).collect()
    };
    assert_eq!(verdicts("b.olv"), verdicts("sampler.olv")[..7]);
    site.run("galley solve a.inp").expect(0);
    site.run("galley convert a.inp").expect(2);
}

#[test]
fn an_olive_file_is_copied_whole() {
    let site = site();
    assert_eq!(site.run("galley convert sampler.olv -o copy.olv").expect(0).stderr, "");
    let read = |name| fs::read_to_string(site.path(name)).unwrap();
    assert_eq!(read("copy.olv"), read("sampler.olv"));
}

#[test]
fn an_input_is_never_overwritten() {
    let site = site();
    let original = fs::read(site.path("sampler.olv")).unwrap();
    fs::create_dir(site.path("folder")).unwrap();
    fs::hard_link(site.path("sampler.olv"), site.path("folder/hard.olv")).unwrap();
    let commands = [
        "sampler.olv -o sampler.olv",
        "middling.inp sampler.olv -o folder/../sampler.olv",
        "sampler.olv -o folder/hard.olv",
        "folder -o folder/hard.olv",
    ];
    #[cfg(unix)]
    let commands = {
        std::os::unix::fs::symlink("sampler.olv", site.path("link.olv")).unwrap();
        [&commands[..], &["link.olv -o sampler.olv", "sampler.olv -o link.olv"]].concat()
    };
    for command in commands {
        let outcome = site.run(&format!("galley convert --to popeye {command}")).expect(2);
        assert!(outcome.stderr.contains("would overwrite the input"), "{command}");
    }
    for name in ["sampler.olv", "folder/hard.olv"] {
        assert_eq!(fs::read(site.path(name)).unwrap(), original);
    }
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let site = site();
    site.write("out.olv", "precious");
    site.write("letter.txt", "Dear editor,\n");
    for (inputs, status) in
        [("sampler.olv missing.olv", 2), ("sampler.olv letter.txt", 2), ("letter.txt", 3)]
    {
        site.run(&format!("galley convert {inputs} -o out.olv")).expect(status);
        assert_eq!(fs::read_to_string(site.path("out.olv")).unwrap(), "precious", "{inputs}");
    }
}
