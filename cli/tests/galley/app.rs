//! Starting and ending the app. Its pages are tested in `testbed/browser`.

use galley_testbed::{Process, Site, wait_until};

const APP: &str = "galley app --no-browser --threads 1 --state state --http 127.0.0.1:0";

fn url_of(app: &Process) -> String {
    wait_until("the app to listen", || {
        let printed = app.stdout();
        Some(printed.split_once('\n')?.0.rsplit(' ').next()?.to_owned())
    })
}

#[test]
fn a_second_start_points_to_the_app_that_is_running() {
    let site = Site::default();
    let mut app = site.start(APP);
    let url = url_of(&app);
    assert_eq!(
        site.run(APP).expect(0).stdout.trim(),
        format!("Galley is running already, at {url}")
    );
    app.stop();
}

#[test]
fn the_app_gets_past_a_damaged_store_and_keeps_it() {
    let site = Site::default();
    let mut app = site.start(APP);
    url_of(&app);
    app.kill();
    site.write("state/app/format", "nonsense");
    let app = site.start(APP);
    url_of(&app);
    assert!(app.stderr().contains("the old one is now"), "{}", app.stderr());
}

#[test]
fn an_address_beyond_loopback_needs_a_token() {
    // The address is refused before anything listens on it.
    let refusal = Site::default().run("galley app --no-browser --http 0.0.0.0:0").expect(2);
    assert!(refusal.stderr.contains("--client-token-file"), "{}", refusal.stderr);
}

#[test]
fn a_script_that_gives_no_command_gets_the_usage() {
    assert!(Site::default().run("galley").expect(2).stderr.contains("Usage:"));
}

#[cfg(target_os = "linux")]
#[test]
fn started_from_the_desktop_it_opens_the_browser() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::default();
    site.write("xdg-open", "#!/bin/sh\necho \"$1\" >opened\n");
    std::fs::set_permissions(site.path("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let (folder, galley) = (site.path(""), Site::program("galley"));
    let desktop = format!(
        "PATH={} DISPLAY=:9 XDG_CURRENT_DESKTOP=any {}",
        folder.display(),
        galley.display()
    );
    let mut app = site.start_at("/usr/bin/env".as_ref(), &desktop);
    let url = url_of(&app);
    wait_until("the browser", || {
        std::fs::read_to_string(site.path("opened")).ok().filter(|it| it.trim() == url)
    });
    app.stop();
}
