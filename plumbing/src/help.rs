//! Man pages and shell completions, which each program makes from its own flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use clap::{Arg, Command, Parser};
use clap_complete::Shell;

const FLAG: &str = "write-help";

/// Parses a program's arguments. Like `--help`, `--write-help DIR` does its work and exits.
pub fn parse_args<T: Parser>(args: impl IntoIterator<Item = OsString>) -> T {
    let matches = command::<T>().get_matches_from(args);
    if let Some(share) = matches.get_one::<PathBuf>(FLAG) {
        let mut command = command::<T>();
        if let Err(error) = write(&mut command, share) {
            eprintln!("{}: cannot write in {}: {error}", command.get_name(), share.display());
            process::exit(2);
        }
        process::exit(0);
    }
    T::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut command::<T>()).exit())
}

fn command<T: Parser>() -> Command {
    let flag = Arg::new(FLAG)
        .long(FLAG)
        .value_name("DIR")
        .value_parser(clap::value_parser!(PathBuf))
        .help_heading("Help")
        .help("Write man pages and shell completions into a folder such as ~/.local/share");
    T::command().subcommand_required(false).arg(flag)
}

fn write(command: &mut Command, share: &Path) -> io::Result<()> {
    let folder = |name| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    clap_mangen::generate_to(command.clone(), folder("man/man1")?)?;
    let program = command.get_name().to_owned();
    for (shell, name) in [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/site-functions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ] {
        clap_complete::generate_to(shell, command, &program, folder(name)?)?;
    }
    Ok(())
}
