//! The worker refuses senseless settings instead of waiting for a coordinator that cannot come.

use std::process::Command;

#[test]
fn bad_settings_are_refused_with_their_cause() {
    for (variable, value, cause) in [
        ("GALLEY_COORDINATOR", "localhost", "must start with http://"),
        ("GALLEY_THREADS", "0", "--threads"),
        ("GALLEY_MEMORY", "plenty", "--memory"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_galley-worker"));
        command.env_clear().env("GALLEY_COORDINATOR", "no url").env(variable, value);
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{variable}");
        assert!(String::from_utf8(output.stderr).unwrap().contains(cause), "{variable}");
    }
}
