use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use galley_testbed::Site;

use crate::stipulation;
use crate::usage::{Whose, timed};

/// Popeye runs in whichever of its modes is faster. The figure is the geometric mean.
pub(crate) fn run(popeye: &Path, problems: &[String]) -> Result<()> {
    let (site, popeye) = (Site::default(), std::path::absolute(popeye)?);
    let solve = |program: &Path, flags: &str, problem: &str| {
        site.write("problem", problem.replace("EndProblem", "Option NoBoard EndProblem"));
        let run =
            || site.start_at(program, &format!("{flags} -maxmem 256M problem")).finish().expect(0);
        let (outcome, seconds) = timed(Whose::Children, run)?;
        ensure!(outcome.stdout.contains("solution finished."), "unfinished: {problem}");
        let solutions = outcome.stdout.lines().filter(|line| line.trim_start().starts_with("1."));
        Ok((solutions.map(String::from).collect::<BTreeSet<_>>(), seconds))
    };
    let mut logarithms = 0.0;
    for problem in problems {
        let (expected, mut theirs) = solve(&popeye, "", problem)?;
        if stipulation(problem).contains("h#") {
            let planned = problem.replace("EndProblem", "Option Intelligent EndProblem");
            theirs = theirs.min(solve(&popeye, "", &planned)?.1);
        }
        let (found, ours) = solve(&Site::program("galley"), "solve --threads 1", problem)?;
        ensure!(found == expected, "the solutions differ: {problem}");
        let ratio = theirs / ours.max(0.001);
        logarithms += ratio.ln();
        println!(
            "{:8} Popeye {theirs:7.3} s  Galley {ours:7.3} s  {ratio:6.1}x",
            stipulation(problem)
        );
    }
    println!(
        "{:.1}x over {} problems\n",
        (logarithms / problems.len() as f64).exp(),
        problems.len()
    );
    Ok(())
}
