//! What a record's keywords say about it. Most name themes, and say nothing that matters here.

use galley_engine::{Grounds, Problem, Refusal, condition_in, quoted};

const UNSOUND: [&str; 8] =
    ["Cook", "Cooks", "Cooked", "Incorrect", "Unsound", "Shortmate", "No solution", "C-"];

const RETRO: [&str; 7] =
    ["Retro", "Retractor", "Cantcastler", "pRA", "RS", "A posteriori", "Last move?"];

const OWN_RULES: [&str; 2] = ["Joke problem", "Conditional problem"];

/// These name conditions, which the record's options must declare.
const CONDITIONS: [&str; 5] = ["Circe", "Anticirce", "Madrasi", "Andernach", "Maximummer"];

/// Olive's options have no word for these boards, so the keyword is all that a record has.
const BOARDS: [&str; 3] = ["Vertical cylinder", "Horizontal cylinder", "Anchor ring"];

pub(super) struct Keywords<'a>(pub(super) &'a [String]);

impl Keywords<'_> {
    /// Whole keywords are compared, since `Dual avoidance` is a theme.
    fn find(&self, among: &[&str]) -> Option<String> {
        let is_among = |keyword: &&String| among.iter().any(|it| it.eq_ignore_ascii_case(keyword));
        self.0.iter().find(is_among).map(|keyword| quoted(keyword))
    }

    pub(super) fn say_unsound(&self) -> bool {
        self.find(&UNSOUND).is_some()
    }

    /// The boards that they name, which are conditions too.
    pub(super) fn boards(&self) -> Vec<&'static str> {
        BOARDS.into_iter().filter(|board| self.find(&[board]).is_some()).collect()
    }

    /// Refuses what no forward search can decide.
    pub(super) fn check_verifiable(&self) -> Result<(), Refusal> {
        let retro =
            self.find(&RETRO).map(|it| format!("the keyword {it} calls for retro-analysis"));
        let own =
            self.find(&OWN_RULES).map(|it| format!("the keyword {it} means rules of its own"));
        retro.or(own).map_or(Ok(()), |cause| Err(Refusal::not_verifiable(cause)))
    }

    /// Refuses a record whose keywords tell of rules that its problem does not have.
    pub(super) fn check_declared(&self, problem: &Problem) -> Result<(), Refusal> {
        let has_duplex = || problem.spelling().options.iter().any(|it| it.ends_with("Duplex"));
        if self.find(&["Duplex"]).is_some() && !has_duplex() {
            return Err(Refusal::invalid("the keywords say `Duplex`, but the options do not"));
        }
        let lacking = CONDITIONS
            .into_iter()
            .filter(|name| self.find(&[name]).is_some() && !problem.has_condition(name));
        let has_board =
            ["Cylinder", "Mini", "Space", "Stereo"].iter().any(|it| problem.has_condition(it));
        let boards = BOARDS.into_iter().chain(["Fairy board"]).filter(|_| !has_board);
        let letters = |text: &str| text.chars().filter(|it| it.is_alphanumeric()).count();
        let is_rule = |keyword: &&String| {
            keyword.eq_ignore_ascii_case("Fairy")
                || condition_in(keyword).is_some_and(|name| letters(name) == letters(keyword))
        };
        let unexplained = self.0.iter().find(is_rule).filter(|_| !problem.is_fairy());
        self.find(&lacking.chain(boards).collect::<Vec<_>>())
            .or(unexplained.map(|keyword| quoted(keyword)))
            .map_or(Ok(()), |keyword| {
                Err(undeclared_rule(&format!("the keyword {keyword} names a rule")))
            })
    }
}

/// Refuses a record that mentions a rule without declaring it. Galley may well have that rule, but
/// takes no rule from prose. `mention` says who names what.
pub(super) fn undeclared_rule(mention: &str) -> Refusal {
    let mut refusal = Refusal::invalid(format!("{mention}, {UNDECLARED}"));
    refusal.grounds = Grounds::Unsupported;
    refusal
}

const UNDECLARED: &str = "which the record does not declare";

pub(crate) fn is_undeclared_rule(refusal: &Refusal) -> bool {
    refusal.cause.contains(UNDECLARED)
}
