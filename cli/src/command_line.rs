//! Makes one command line of the ways in which shells and editors start the program.

use std::ffi::OsString;
use std::path::Path;

use crate::commands::solve;

/// This process's arguments, the program's name first. Patterns such as `*.olv` are expanded on
/// Windows, whose shells leave that to the program.
pub(crate) fn read() -> Vec<OsString> {
    as_galleys(wild::args_os().collect())
}

/// Rewrites a call that was meant for Popeye as one of `galley solve`.
fn as_galleys(mut args: Vec<OsString>) -> Vec<OsString> {
    if args.first().is_some_and(|program| is_popeyes_name(Path::new(program))) {
        args.insert(1, "solve".into());
    }
    if args.get(1).is_some_and(|command| command == "solve") {
        args.iter_mut().for_each(solve::respell);
    }
    args
}

/// Popeye's builds are named after their system, and users add the version, so no list of whole
/// names would be complete.
fn is_popeyes_name(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.starts_with("py") || name.starts_with("popeye")
}

#[cfg(test)]
mod tests {
    fn rewritten(line: &str) -> String {
        let args = super::as_galleys(line.split(' ').map(Into::into).collect());
        args.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn under_each_of_popeyes_names_the_command_is_solve() {
        let names = "py py.exe PY.EXE pywin32.exe pywin64.exe pywinArm64.exe pymacArm64 \
            pymacIntel64 pyLinux64 py-4.89 popeye Popeye_v4.89.exe bin/pywin64";
        for name in names.split(' ') {
            let expected = format!("{name} solve --maxmem 512M input");
            assert_eq!(rewritten(&format!("{name} -maxmem 512M input")), expected);
        }
    }

    #[test]
    fn a_folder_with_popeyes_name_changes_nothing() {
        for line in ["popeye/galley verify py", "py/galley.exe", "galley-0.1.1 jobs"] {
            assert_eq!(rewritten(line), line);
        }
    }
}
