//! The verdict on a whole problem: the worst of its parts.

use serde::{Deserialize, Serialize};

use super::claim::{Claim, IS_IMPOSSIBLE, Part, Role};
use super::expectation::Expectation;
use super::finding::{Comparison, Finding, MOST_WITNESSES};
use super::outcome::Outcome;
use super::{Mark, Verdict, review};
use crate::limits::Allowance;
use crate::refusal::{Refusal, UNDECIDED};
use crate::split::{Coverage, Ledger};

const ONE_SOLUTION_ASSUMED: &str = "no intention is stated, so one solution was assumed";
const TOO_MUCH_WORK: &str = "the solutions take too long to play over and compare with the record";
const WORK_PER_SOLUTION: u64 = 100;

/// The choices that a verdict depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strictness {
    /// In help and series play, a choice of promotion on the last move is a dual and not a note.
    pub promotion_choice_is_fault: bool,
    /// A search with more solutions than this need not go on, and counts as incomplete.
    pub most_solutions: usize,
}

impl Default for Strictness {
    fn default() -> Strictness {
        Strictness { promotion_choice_is_fault: false, most_solutions: 1000 }
    }
}

/// A verdict with its reasons.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in a few words.
    pub message: String,
    /// A few of the solutions that prove a fault, or the composer's line with its refutation.
    pub witness: Vec<String>,
    /// The twin that the message and the witness are about, if there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<String>,
    /// A C- whose record says already that the problem is unsound.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
    /// The line of the input that could not be used, where that is the reason for the verdict.
    /// It is not serialised: a report puts it into the message.
    #[serde(skip)]
    pub line: Option<u64>,
    /// What the verdict assumes, and flaws that are no faults.
    pub notes: Vec<String>,
    /// The solutions, twin by twin.
    pub twins: Vec<TwinReport>,
}

/// What was found for one twin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TwinReport {
    /// `a`, `b` and so on.
    pub label: String,
    /// Whether these are all the solutions that there are.
    pub complete: bool,
    /// Keys or whole lines, shortest first. Those of a duplex's second half come last.
    pub solutions: Vec<String>,
    /// How many of them belong to a duplex's second half, if the problem is a duplex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_half: Option<usize>,
    /// The set play of help or series play, where the record announces it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_play: Vec<String>,
    /// Unless the problem is sound, some of the composer's lines, as far as they can be played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub intended: Vec<String>,
    /// What was searched, as in [`Claim::tasks`].
    #[serde(default)]
    pub tasks: Vec<String>,
    /// For each of those searches that is not finished, what it has proved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<Coverage>,
}

impl TwinReport {
    fn empty(label: &str, complete: bool) -> TwinReport {
        let (solutions, set_play, intended, tasks, unfinished) = Default::default();
        TwinReport {
            label: label.into(),
            complete,
            solutions,
            second_half: None,
            set_play,
            intended,
            tasks,
            unfinished,
        }
    }
}

impl From<&Refusal> for Judgement {
    fn from(refusal: &Refusal) -> Judgement {
        let (verdict, message) = (refusal.grounds.into(), refusal.cause.clone());
        let (witness, notes, twins) = Default::default();
        let line = refusal.line;
        Judgement { verdict, message, witness, twin: None, known: false, line, notes, twins }
    }
}

impl Judgement {
    /// For a problem whose results cannot be trusted: `incomplete`, with nothing found.
    pub fn withdrawn(cause: &str) -> Judgement {
        Judgement { verdict: Verdict::Incomplete, ..Judgement::from(&Refusal::invalid(cause)) }
    }

    /// The notes that nobody should miss: that one solution was assumed for want of a stated
    /// intention, and that a position is impossible.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let notes = self.notes.iter().map(String::as_str);
        notes.filter(|note| *note == ONE_SOLUTION_ASSUMED || note.contains(IS_IMPOSSIBLE))
    }
}

impl Claim {
    /// The verdict so far. A C- stays a C- however the searches go on, unless they come upon a
    /// move whose legality the rules leave open.
    ///
    /// Judging gets a fixed amount of work, and a little more for each solution. Should that not
    /// do, the verdict is `unclear`.
    ///
    /// # Panics
    /// Unless there is one ledger for each of [`Claim::tasks`], in order.
    pub fn judge(&self, ledgers: &[Ledger], strictness: Strictness) -> Judgement {
        assert_eq!(ledgers.len(), self.parts.len(), "one ledger for each task");
        let solutions = ledgers.iter().map(|it| it.found().len() as u64).sum::<u64>();
        let allowance = Allowance::of(2 * Allowance::SECOND + WORK_PER_SOLUTION * solutions);
        self.judge_within(&allowance, ledgers, strictness)
    }

    pub(super) fn judge_within(
        &self,
        allowance: &Allowance,
        ledgers: &[Ledger],
        strictness: Strictness,
    ) -> Judgement {
        allowance.spend(|| self.weigh(ledgers, strictness)).unwrap_or_else(|| {
            let twins = self.twins(ledgers, ledgers.iter().map(|_| None), strictness);
            let mut judgement = Judgement {
                verdict: Verdict::Unclear,
                twins,
                ..Judgement::withdrawn(TOO_MUCH_WORK)
            };
            self.add_bad_twins(&mut judgement);
            judgement
        })
    }

    fn weigh(&self, ledgers: &[Ledger], strictness: Strictness) -> Judgement {
        let extras = &Allowance::of(2 * Allowance::SECOND);
        let outcomes: Vec<_> = (self.parts.iter().zip(ledgers))
            .map(|(part, ledger)| {
                Outcome::of(
                    ledger,
                    strictness,
                    self.count.as_ref(),
                    part.role == Role::SetPlay,
                    extras,
                )
            })
            .collect();
        let expectations = self.expectations(&outcomes);
        let comparisons: Vec<_> = (outcomes.iter().zip(&expectations))
            .map(|(outcome, expected)| Comparison::new(outcome, expected))
            .collect();
        let findings = self.parts.iter().enumerate().map(|(index, part)| {
            let mut finding = if ledgers[index].is_undecided {
                Finding::without_witness(Verdict::Unclear, UNDECIDED)
            } else if self.is_unannounced_set_play(index, &expectations, &outcomes) {
                Finding::without_witness(Verdict::Sound, "")
            } else {
                comparisons[index].finding()
            };
            if finding.verdict != Verdict::Sound {
                finding.message.insert_str(0, &self.prefix(part));
            }
            (finding, part)
        });
        let (mut worst, part) = findings.min_by_key(|it| it.0.verdict).expect("a claim has parts");
        let twin = (worst.verdict != Verdict::Sound && self.has_twins()).then(|| part.twin.clone());
        if worst.verdict == Verdict::Sound {
            worst = self.confirm(worst, &expectations, &outcomes);
        }
        if let Some(cause) = &self.unverifiable {
            let lines = outcomes.iter().flat_map(|it| it.lines_with_rights(MOST_WITNESSES));
            let (message, witness) = (cause.clone(), lines.collect());
            worst = Finding { verdict: Verdict::NotVerifiable, message, witness };
        }

        let Finding { verdict, message, witness } = worst;
        let notes = self.notes(verdict, &comparisons, &expectations, &outcomes);
        let twins = self.twins(ledgers, outcomes.iter().map(Some), strictness);
        let mut judgement =
            Judgement { verdict, message, witness, twin, known: false, line: None, notes, twins };
        self.apply_doubts(&mut judgement, &outcomes);
        self.add_bad_twins(&mut judgement);
        let names_cook = |(expected, outcome): (&Expectation, &Outcome)| {
            expected.cooks.iter().any(|cook| outcome.is_solved_by(cook))
        };
        judgement.known = judgement.verdict.mark() == Mark::Unsound
            && (self.labelled_unsound || expectations.iter().zip(&outcomes).any(names_cook));
        if judgement.verdict != Verdict::Sound {
            self.add_intended_lines(&mut judgement.twins, &expectations, &outcomes);
        }
        judgement
    }

    /// Set play need not be in every twin. So a twin's set play is not judged if the text gives set
    /// play only for other twins, or if only other twins have any.
    fn is_unannounced_set_play(
        &self,
        index: usize,
        expectations: &[Expectation],
        outcomes: &[Outcome],
    ) -> bool {
        let (expected, outcome) = (&expectations[index], &outcomes[index]);
        let mut others = expectations.iter().zip(outcomes).filter(|(it, _)| it.is_set_play);
        expected.is_set_play
            && expected.intended.is_empty()
            && outcome.is_complete
            && others.any(|(other, its)| {
                !other.intended.is_empty() || outcome.answers.is_empty() && !its.answers.is_empty()
            })
    }

    /// Every part is sound; but the record as a whole may still give cause for doubt.
    fn confirm(
        &self,
        sound: Finding,
        expectations: &[Expectation],
        outcomes: &[Outcome],
    ) -> Finding {
        if let Some(doubt) = self.doubt_about_soundness(expectations, outcomes) {
            return Finding::without_witness(Verdict::Unclear, doubt);
        }
        let all = outcomes.iter().map(|outcome| outcome.answers.len()).sum::<usize>();
        match self.parts.len() {
            1 => sound,
            parts => Finding { message: format!("{all} solutions in {parts} parts"), ..sound },
        }
    }

    /// Takes back a C+ or a C- if the record may mean another problem than the one searched.
    fn apply_doubts(&self, judgement: &mut Judgement, outcomes: &[Outcome]) {
        const DIFFERS: &str = "the solver's solution in the record differs from Galley's, so the \
                               record may lack an option";
        let both = &[Mark::Sound, Mark::Unsound][..];
        let doubts = [
            (self.doubt.as_deref(), &[Mark::Unsound][..]),
            (self.not_understood.as_deref(), both),
            (self.differs_from_solver_output(outcomes).then_some(DIFFERS), both),
        ];
        for (cause, marks) in doubts {
            match cause {
                Some(cause) if marks.contains(&judgement.verdict.mark()) => {
                    judgement.verdict = Verdict::Unclear;
                    judgement.message += &format!("; but {cause}");
                }
                cause => judgement.notes.extend(cause.map(String::from)),
            }
        }
    }

    /// A twin that could not be searched rules out a C+, and leaves any other finding standing.
    fn add_bad_twins(&self, judgement: &mut Judgement) {
        const MOST_NOTED: usize = 10;
        let verdict_of = |refusal: &Refusal| Verdict::from(refusal.grounds);
        let Some(worst) = self.bad_twins.iter().min_by_key(|it| verdict_of(&it.refusal)) else {
            return;
        };
        let Refusal { cause, line, .. } = &worst.refusal;
        if verdict_of(&worst.refusal) < judgement.verdict {
            (judgement.verdict, judgement.line) = (verdict_of(&worst.refusal), *line);
            (judgement.message, judgement.twin) = (cause.clone(), Some(worst.label.clone()));
        } else {
            judgement.message += &format!("; not searched: {cause}");
        }
        let others = self.bad_twins.iter().filter(|it| it.label != worst.label).take(MOST_NOTED);
        judgement.notes.extend(others.map(|it| format!("not searched: {}", it.refusal.cause)));
        let unsearched = self.bad_twins.iter().map(|it| TwinReport::empty(&it.label, false));
        judgement.twins.extend(unsearched);
        judgement.twins.sort_by_key(|twin| (twin.label.len(), twin.label.clone()));
    }

    fn notes(
        &self,
        verdict: Verdict,
        comparisons: &[Comparison],
        expectations: &[Expectation],
        outcomes: &[Outcome],
    ) -> Vec<String> {
        let mut notes = vec![];
        if outcomes.iter().all(|outcome| outcome.is_complete) {
            for ((part, expected), outcome) in self.parts.iter().zip(expectations).zip(outcomes) {
                let remarks = review::notes(outcome, expected, verdict.mark() != Mark::Unsound);
                notes.extend(remarks.into_iter().map(|note| self.prefix(part) + &note));
            }
        }
        if comparisons.iter().any(Comparison::assumes_one_solution) {
            notes.push(ONE_SOLUTION_ASSUMED.into());
        }
        if outcomes.iter().any(|outcome| outcome.has_promotion_choice) {
            notes.push(review::PROMOTION_CHOICE.into());
        }
        notes.extend(self.assumptions.iter().cloned());
        if self.stated_lines.iter().any(|it| it.late && it.is_solution() && it.doubt.is_none())
            && !expectations.iter().any(|expected| expected.is_set_play)
            && !outcomes.iter().any(Outcome::starts_late)
        {
            notes.push("the set play in the text is checked only with the option SetPlay".into());
        }
        if self.labelled_unsound {
            notes.push("the record labels the problem as unsound".into());
        }
        notes
    }

    fn add_intended_lines(
        &self,
        twins: &mut [TwinReport],
        expectations: &[Expectation],
        outcomes: &[Outcome],
    ) {
        const MOST_LINES: usize = 8;
        for ((part, expected), outcome) in self.parts.iter().zip(expectations).zip(outcomes) {
            let lines = expected.intended.iter().flat_map(|it| outcome.replay().lines(it));
            if let Some(twin) = twins.iter_mut().find(|twin| twin.label == part.twin) {
                let add = |line| twin.intended.push(line);
                outcome.extras.spend_aside(|| lines.take(MOST_LINES).for_each(add));
            }
        }
    }

    fn prefix(&self, part: &Part) -> String {
        let twin = if self.has_twins() { format!("twin {}: ", part.twin) } else { String::new() };
        twin + match part.role {
            Role::Solution => "",
            Role::Duplex => "duplex: ",
            Role::SetPlay => "set play: ",
        }
    }

    /// A part that has no outcome counts as incomplete.
    fn twins<'a>(
        &self,
        ledgers: &[Ledger],
        outcomes: impl Iterator<Item = Option<&'a Outcome<'a>>>,
        strictness: Strictness,
    ) -> Vec<TwinReport> {
        let mut twins: Vec<TwinReport> = vec![];
        for ((part, ledger), outcome) in self.parts.iter().zip(ledgers).zip(outcomes) {
            let earlier = twins.pop_if(|last| last.label == part.twin);
            let mut twin = earlier.unwrap_or_else(|| TwinReport::empty(&part.twin, true));
            let coverage = outcome.and_then(|it| it.coverage.clone());
            twin.unfinished.extend(coverage.map(|it| Coverage { task: twin.tasks.len(), ..it }));
            twin.tasks.push(part.task.clone());
            twin.complete &= outcome.is_some_and(|it| it.is_complete);
            let list =
                if part.role == Role::SetPlay { &mut twin.set_play } else { &mut twin.solutions };
            let solutions = ledger.solutions().take(strictness.most_solutions);
            if part.role == Role::Duplex {
                twin.second_half = Some(solutions.len());
            }
            list.extend(solutions.map(String::from));
            twins.push(twin);
        }
        twins
    }
}
