//! The claim that a record makes: the tasks that have to be sound, and the intended solutions.

use serde::{Deserialize, Serialize};

use super::legality;
use super::move_pattern::MovePattern;
use super::stated_line::{StatedLine, Weight};
use super::text::{Text, TwinTasks};
use crate::board::{Kind, Side, Square};
use crate::limits::Allowance;
use crate::problem::{Count, Halves, Problem, Task, Twin, twin_label};
use crate::refusal::{Refusal, quoted};
use crate::rules::fairy::{Caveat, Fairy};
use crate::rules::{DoubleStep, Goal, Setup};
use crate::stipulation::Graph;
use crate::{popeye, solver};

/// The middle of the note on a position that no game can reach.
pub(super) const IS_IMPOSSIBLE: &str = " is impossible: ";

const AFTER_THE_KEY: &str = "the position is the one after the key";

/// What a record says about its solutions, besides their count.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Intention {
    /// The solution, as free text.
    pub text: String,
    /// The record's keywords call the problem cooked or unsound.
    pub labelled_unsound: bool,
    /// Something in the record that may bear on the rules or the intention, and that its reader
    /// did not understand. Any C+ or C- then becomes `unclear`, with this as the cause.
    pub not_understood: Option<String>,
    /// The format has no place for the number of solutions, as in Popeye's language. Help or
    /// series play with a few solutions that are free of duals is then `unclear`, and not cooked.
    pub has_no_place_for_count: bool,
    /// The text lists what a solver found, cooks included, and so states no intention. If Galley
    /// finds other solutions, the record may not be the problem that was solved, and is `unclear`.
    pub is_solver_output: bool,
    /// A comment speaks of so many solutions, without saying that all are intended. With another
    /// number of them, the problem is no C+.
    pub mentioned_count: Option<usize>,
}

/// A checked problem together with its intention: all that a verdict needs besides the search.
///
/// Its serialised form is stable: what one release stores, every later one reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub(super) parts: Vec<Part>,
    pub(super) count: Option<Count>,
    /// The lines that the solution text gives. Stored claims know them by another name.
    #[serde(rename = "sketches")]
    pub(super) stated_lines: Vec<StatedLine>,
    /// The text seems to state a solution, but none could be made out.
    pub(super) text_is_opaque: bool,
    pub(super) labelled_unsound: bool,
    /// What the searches take for granted, and what is wrong with the position.
    pub(super) assumptions: Vec<String>,
    /// Why the record may mean another problem.
    pub(super) doubt: Option<String>,
    /// Why the searches are only for information.
    pub(super) unverifiable: Option<String>,
    /// As in [`Intention::not_understood`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) not_understood: Option<String>,
    /// As in [`Intention::has_no_place_for_count`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) has_no_place_for_count: bool,
    /// The first phrase of the text that hints at a cook or another fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) word_of_fault: Option<String>,
    /// A number of solutions that the text states. It may be a solver's, and so proves nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) count_in_text: Option<usize>,
    /// See [`Intention::mentioned_count`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mentioned_count: Option<usize>,
    /// The solutions in a text that is a solver's output, if they can be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) solver_output: Option<Vec<StatedLine>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) bad_twins: Vec<BadTwin>,
}

/// A twin that cannot be searched, and has no parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BadTwin {
    pub(super) label: String,
    /// The cause of this refusal names the twin.
    pub(super) refusal: Refusal,
}

/// One task that has to be sound: a twin, one half of its duplex, or its set play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Part {
    pub(super) twin: String,
    pub(super) role: Role,
    pub(super) task: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    Solution,
    /// The second half of a duplex.
    Duplex,
    /// The set play of help or series play.
    SetPlay,
}

/// What has to be searched for one twin, or why it cannot be.
type Tasks = Result<Vec<(Role, Task)>, Refusal>;

impl Claim {
    /// Checks every twin against the rules, and reads the intention. A twin that cannot be
    /// searched costs only itself: the problem is refused only if no twin is left.
    pub fn new(problem: &Problem, intention: &Intention) -> Result<Claim, Refusal> {
        let claim = Allowance::of(2 * Allowance::SECOND).spend(|| Claim::of(problem, intention));
        claim.unwrap_or_else(|| {
            Err(Refusal::unsupported("a way to read this record in a moment under its rules"))
        })
    }

    fn of(problem: &Problem, intention: &Intention) -> Result<Claim, Refusal> {
        if problem.options.post_key_play {
            return Err(Refusal::not_verifiable(AFTER_THE_KEY));
        }
        let mut twins: Vec<(String, Tasks)> = (problem.twins().into_iter().enumerate())
            .map(|(index, twin)| (twin_label(index), twin.and_then(|it| tasks_of(problem, &it))))
            .collect();
        refuse_unless_any_is_good(&twins)?;
        let count = problem.count.as_deref().map(Count::parse).transpose()?;
        let mut text = read_text(&intention.text, &twins, problem.options.halves == Halves::Duplex);
        refuse_retro_keys(&mut twins, &mut text.stated_lines);
        refuse_unless_any_is_good(&twins)?;

        let is_listed = |it: &StatedLine| it.is_solution() && it.weight != Weight::Mentioned;
        let solver_output = (intention.is_solver_output.then(|| std::mem::take(&mut text)))
            .filter(|output| !output.is_opaque)
            .map(|output| output.stated_lines.into_iter().filter(is_listed).collect());
        let mut claim = Claim {
            parts: vec![],
            count,
            stated_lines: text.stated_lines,
            text_is_opaque: text.is_opaque,
            labelled_unsound: intention.labelled_unsound || text.calls_unsound,
            assumptions: vec![],
            doubt: problem.doubt.clone(),
            unverifiable: None,
            not_understood: intention.not_understood.clone(),
            has_no_place_for_count: intention.has_no_place_for_count,
            word_of_fault: text.word_of_fault,
            count_in_text: text.count,
            mentioned_count: intention.mentioned_count,
            solver_output,
            bad_twins: vec![],
        };
        let has_twins = twins.len() > 1;
        for (label, tasks) in twins {
            match tasks {
                Ok(tasks) => {
                    tasks.iter().for_each(|(role, task)| claim.add(&label, *role, task, has_twins))
                }
                Err(refusal) => claim.bad_twins.push(BadTwin { label, refusal }),
            }
        }
        Ok(claim)
    }

    /// Adds a part, with what its search takes for granted.
    fn add(&mut self, twin: &str, role: Role, task: &Task, has_twins: bool) {
        self.parts.push(Part { twin: twin.into(), role, task: task.to_string() });
        if role == Role::SetPlay {
            return;
        }
        let fairy = task.fairy();
        // A text that mixes keys with whole lines cannot be read in one way.
        let is_mixed = task.shape().has_keys() && !task.stipulation.is_battle();
        if is_mixed || fairy.as_ref().is_some_and(|it| !it.has_usual_notation()) {
            self.text_is_opaque |= !std::mem::take(&mut self.stated_lines).is_empty();
            self.solver_output = None;
        }
        for caveat in fairy.iter().flat_map(Fairy::caveats) {
            match *caveat {
                Caveat::Doubtful(cause) => self.doubt.get_or_insert(cause.into()),
                Caveat::Explored(cause) | Caveat::Refused(cause) | Caveat::NoVerdict(cause) => {
                    self.unverifiable.insert(cause.into())
                }
            };
        }
        let impossible = legality::flaw(task).map(|flaw| match has_twins {
            true => format!("twin {twin}{IS_IMPOSSIBLE}{flaw}"),
            false => format!("the position{IS_IMPOSSIBLE}{flaw}"),
        });
        for assumption in assumed(task).into_iter().chain(impossible) {
            if !self.assumptions.contains(&assumption) {
                self.assumptions.push(assumption);
            }
        }
    }

    pub(super) fn has_twins(&self) -> bool {
        !self.bad_twins.is_empty() || self.parts.iter().any(|it| it.twin != self.parts[0].twin)
    }

    /// Why each twin that has no task cannot be searched.
    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        self.bad_twins.iter().map(|twin| &twin.refusal)
    }

    /// What has to be searched, each as a problem in Popeye's language with every default spelt
    /// out. Equal tasks have equal texts.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parts.iter().map(|part| part.task.as_str())
    }
}

fn tasks_of(problem: &Problem, twin: &Twin) -> Tasks {
    let (options, mut tasks) = (&problem.options, vec![]);
    for (&exchanged, role) in options.halves.exchanged().iter().zip([Role::Solution, Role::Duplex])
    {
        let task = problem.task(twin, exchanged)?;
        if task.shape().as_graph().is_some_and(Graph::may_start_after_key) {
            return Err(Refusal::not_verifiable(AFTER_THE_KEY));
        }
        let set_play = (options.set_play && role == Role::Solution).then(|| task.set_play());
        tasks.push((role, task));
        tasks.extend(set_play.transpose()?.flatten().map(|task| (Role::SetPlay, task)));
    }
    Ok(tasks)
}

fn refuse_unless_any_is_good(twins: &[(String, Tasks)]) -> Result<(), Refusal> {
    match twins {
        [(_, Err(first)), ..] if twins.iter().all(|(_, tasks)| tasks.is_err()) => {
            Err(first.clone())
        }
        _ => Ok(()),
    }
}

fn read_text(text: &str, twins: &[(String, Tasks)], is_duplex: bool) -> Text {
    let subjects = twins.iter().map(|(label, tasks)| TwinTasks {
        label,
        tasks: tasks.iter().flatten().map(|(_, task)| task).collect(),
    });
    Text::read(text, &subjects.collect::<Vec<_>>(), is_duplex)
}

/// Refuses each twin whose key needs retro-analysis, and drops its lines.
fn refuse_retro_keys(twins: &mut [(String, Tasks)], stated_lines: &mut Vec<StatedLine>) {
    let has_twins = twins.len() > 1;
    for (label, tasks) in twins {
        let is_own = |it: &&StatedLine| it.twin.as_ref().is_none_or(|twin| twin == label);
        let own: Vec<_> = stated_lines.iter().filter(is_own).collect();
        let mut halves = tasks.iter().flatten().filter(|(role, _)| *role != Role::SetPlay);
        if let Err(mut refusal) = halves.try_for_each(|(_, task)| refuse_retro_key(task, &own)) {
            if has_twins {
                refusal.cause.insert_str(0, &format!("twin {label}: "));
            }
            *tasks = Err(refusal);
            stated_lines.retain(|it| it.twin.as_ref() != Some(label));
            stated_lines
                .iter_mut()
                .filter(|it| it.twin.is_none())
                .for_each(StatedLine::make_tentative);
        }
    }
}

/// Archives seldom give the option that a key by en passant needs. Searched without it, a sound
/// problem would seem to have no solution.
fn refuse_retro_key(task: &Task, stated_lines: &[&StatedLine]) -> Result<(), Refusal> {
    let (setup, mover) = (&task.setup, task.setup.to_move);
    let is_first = |it: &&&StatedLine| {
        it.is_solution() && !it.cook && it.late == task.stipulation.starts_late()
    };
    for key in stated_lines.iter().filter(is_first).filter_map(|it| it.moves.first()) {
        let Some(pattern) = MovePattern::parse(key).filter(|pattern| pattern.is_pawn_capture())
        else {
            continue;
        };
        let fits = |task: &Task| {
            let moves =
                solver::for_task(task, Default::default()).moves_after(*task.stages().end(), &[]);
            moves.iter().any(|(_, record)| pattern.fits(record))
        };
        let on_file = |file, rank| Square::new(file, (!mover).rank(rank));
        let mut steps =
            (0..8).map(|file| DoubleStep { from: on_file(file, 1), to: on_file(file, 3) });
        let allows_key = |step: DoubleStep| {
            let setup = Setup { double_step: Some(step), ..setup.clone() };
            step.obstacle(&setup.diagram).is_none() && fits(&Task { setup, ..task.clone() })
        };
        if setup.double_step.is_none() && !fits(task) && steps.any(allows_key) {
            return Err(Refusal::not_verifiable(format!(
                "the key {} captures en passant, which takes retro-analysis to justify; \
                 with the option EnPassant the play itself is checked",
                quoted(key)
            )));
        }
    }
    Ok(())
}

/// Whether the rights to castle or to capture en passant hold is a question of retro-analysis,
/// which Galley does not do.
fn assumed(task: &Task) -> Vec<String> {
    let setup = &task.setup;
    let mut assumptions = vec![];
    for side in Side::BOTH.into_iter().filter(|_| task.stipulation.goal != Goal::ProofGame) {
        if setup.castling().into_iter().any(|corner| corner.rank() == side.rank(0)) {
            assumptions.push(format!("assumes that {side} may still castle"));
        }
    }
    if let Some(step) = setup.double_step {
        let (from, to) = (step.from, step.to);
        assumptions.push(format!("assumes that {from}-{to} was just played, allowing en passant"));
    }
    assumptions.extend(task.conditions.readings());
    assumptions.extend(task.conditions.given().filter_map(popeye::disagreement));
    for [one, other] in task.conditions.unconfirmed_pairs(&task.setup.diagram) {
        assumptions.push(format!("Popeye does not confirm how {one} and {other} combine"));
    }
    for (square, unit) in setup.diagram.units().filter(|_| task.conditions.is_empty()) {
        if unit.kind == Kind::PAWN && square.rank() % 7 == 0 {
            assumptions.push(format!("assumes that the pawn on {square} cannot move"));
        }
    }
    assumptions
}
