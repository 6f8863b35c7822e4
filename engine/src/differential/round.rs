//! One round of the hunt: positions from one source, under one set of rules.

use fastrand::Rng;

use super::census::Census;
use super::composer::Composer;
use super::definition::Definition;
use super::node::{self, Route};
use super::positions::{Stock, random_side, setup_of};
use super::rules::{FairyRules, checked};
use super::walk_back::Findings;
use super::{Difference, games, nets, search};
use crate::board::{Cell, Diagram, Side, Square, SquareSet};
use crate::plan::with_eager_nets;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::CaptureRules;
use crate::rules::orthodox::Orthodox;
use crate::rules::{Game, Goal, MoveId, Setup};
use crate::shortcuts::{Searchable, Shortcuts};
use crate::solver::Solution;

/// Stipulations that are small enough to search on a crowded board under any rules.
const SHORT_PLAY: &[&str] = &[
    "#1",
    "#2",
    "=2",
    "s#1",
    "r#1",
    "h#1",
    "h#1.5",
    "h=1",
    "h=1.5",
    "h==1",
    "hs#1.5",
    "ser-h#2",
    "ser-#3",
    "x2",
    "+2",
    "sx2",
    "hx1.5",
    "exact-#2",
    "2->ser-h#1",
    "pser-x2",
    "pser-h#2",
    "phser-sx2",
    "reci-h(+)x1",
    "h!=1",
    "%2",
    "hc811",
    "ser-ct2",
    "x2 Option GoalIsEnd",
    "black 1h[3a[#]d]h",
    "black 1h[/2da[#]{!+}]h",
    "white 3a[x&+]d",
    "pser-#2",
    "pser-h=2",
    "pser-rx2",
    "pser-hsx1",
    "ser-reci-hx2",
    "1->x2",
    "h##1",
    "h!#1",
    "ser-<>3",
    "hctr1",
    "white 3a[#]d|2ad[x]",
    "white 2:4ad[x]",
];
const HELP_AND_SERIES_PLAY: &[&str] = &[
    "h#2", "h#2.5", "h#3", "h=2", "h=3", "hs#2.5", "ser-h#4", "ser-h#6", "ser-h=4", "ser-#5",
    "ser-=4", "ser-s#4",
];
const FAIRY_PLAY: &[&str] =
    &["h#1.5", "h=1.5", "s#1", "h#2", "h#2.5", "h=2", "ser-h#3", "ser-h=3", "ser-=4"];
const NET_PLAY: &[&str] = &[
    "h#1", "h#1.5", "h#2.5", "h=1.5", "h=2.5", "hs#1", "hs#1.5", "hs#2.5", "ser-#3", "ser-h#4",
    "ser-s#2", "ser-s#4",
];
const FAIRY_FILTERS: &[&str] = &["#1", "#1", "=1", "h#1", "h#1", "h=1"];
const GAMES: &[&str] = &["a=>b2", "a=>b2.5", "a=>b3", "a=>b4", "ser-a=>b5", "ser-ha=>b4"];

/// How many diagrams are tried, until one is legal under the rules that were drawn.
const DIAGRAMS_TRIED: usize = 12;

/// Which rules a round wants. Under many, most shortcuts are off, and there is less to compare.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Orthodox,
    AnyFairy,
    /// Fairy rules under which the last move is filtered.
    Filtered,
    /// Those of them under which the filters argue about flights, which is their hardest part.
    FlightsFiltered,
    /// Those of these that forbid some checks. Few conditions do, and half of the argument is theirs.
    ChecksForbidden,
    /// Fairy rules under which play is planned.
    Planned,
    /// Fairy rules whose moves the mating nets can follow.
    Netted,
    /// Those of them that give captures effects.
    NettedWithEffects,
    /// Those of them that change quiet moves, powers or checks.
    NettedOtherwise,
}

/// How a problem is composed.
#[derive(Clone, Copy)]
enum Method {
    /// Backwards from an ending, for one of these stipulations.
    WalkBack(&'static [&'static str]),
    /// Around a move that is left out by the filter for one of these.
    Defy(&'static [&'static str]),
}

pub(super) struct Round<'a> {
    pub(super) dice: Rng,
    pub(super) census: &'a mut Census,
}

impl Round<'_> {
    pub(super) fn play(mut self, problem: Option<&Task>) -> Result<(), Difference> {
        self.census.add("rounds", 1);
        // The shares are such that each source gets a like part of the time.
        match (self.dice.u8(..46), problem) {
            (0..3, Some(problem)) => self.vary(problem),
            (..4, _) => self.crowd(Wanted::Orthodox),
            (4..8, _) => self.crowd(Wanted::AnyFairy),
            (8..10, _) => self.compose(Method::WalkBack(HELP_AND_SERIES_PLAY), Wanted::Orthodox),
            (10..15, _) => {
                self.compose(Method::WalkBack(&["#2", "s#2", "s#2", "s#2"]), Wanted::Orthodox)
            }
            (15, _) => self.compose(Method::WalkBack(FAIRY_PLAY), Wanted::AnyFairy),
            (16, _) => self.compose(Method::WalkBack(FAIRY_PLAY), Wanted::Planned),
            (17..20, _) => self.compose(Method::Defy(&["#1", "s#1", "#2"]), Wanted::Orthodox),
            (20..23, _) => self.compose(Method::Defy(FAIRY_FILTERS), Wanted::Filtered),
            (23..26, _) => self.compose(Method::Defy(FAIRY_FILTERS), Wanted::ChecksForbidden),
            (26..37, _) => self.compose(Method::Defy(FAIRY_FILTERS), Wanted::FlightsFiltered),
            (40.., _) => self.follow_nets(),
            (37, _) => self.find_games(Wanted::Orthodox),
            _ => self.find_games(Wanted::Planned),
        }
    }

    /// Composes an ending for the mating nets to lead to.
    pub(super) fn follow_nets(&mut self) -> Result<(), Difference> {
        with_eager_nets(|| match self.dice.u8(..10) {
            0 => self.compose(Method::WalkBack(&["hs#1", "hs#1.5", "hs#2.5"]), Wanted::Orthodox),
            1 | 2 => self.compose(Method::WalkBack(NET_PLAY), Wanted::Netted),
            3..6 => self.compose(Method::WalkBack(NET_PLAY), Wanted::NettedWithEffects),
            6 | 7 => self.compose(Method::WalkBack(NET_PLAY), Wanted::NettedOtherwise),
            _ => {
                let (task, _) = self.draw(NET_PLAY, Wanted::NettedOtherwise);
                nets::follow_random_lines(&mut self.dice, &task, self.census)
            }
        })
    }

    fn crowd(&mut self, wanted: Wanted) -> Result<(), Difference> {
        let (task, _) = self.draw(SHORT_PLAY, wanted);
        self.examine(&task, Route { line: &[], half_moves: 8 })?;
        self.solve(&task, &[]).map(drop)
    }

    /// Changes a real problem a little, and follows its solution until only its end is left.
    fn vary(&mut self, problem: &Task) -> Result<(), Difference> {
        let mut task = problem.clone();
        if self.dice.u8(..4) == 0 {
            let rules = FairyRules::draw(&mut self.dice);
            task = rules.impose(&mut self.dice, &task).unwrap_or(task);
        }
        loop {
            self.census.add("real problems and their remainders", 1);
            let stock = Stock::of(&task.setup.diagram);
            let changed = Task {
                setup: stock.changed(&mut self.dice, &task.setup, SquareSet::EMPTY),
                ..task.clone()
            };
            // A change that keeps a solution is the more interesting problem to go on with.
            let mut solved = None;
            for candidate in checked(&changed).into_iter().chain([task]) {
                if solved.is_none() {
                    solved = self.solve(&candidate, &[])?.map(|solution| (candidate, solution));
                }
            }
            let rest = solved.and_then(|(task, key)| games::remainder(&mut self.dice, &task, &key));
            let Some(rest) = rest else { return Ok(()) };
            task = rest;
        }
    }

    fn compose(&mut self, method: Method, wanted: Wanted) -> Result<(), Difference> {
        let (Method::WalkBack(plays) | Method::Defy(plays)) = method;
        let (task, stock) = self.draw(plays, wanted);
        let findings = match task.fairy() {
            None => self.compose_in(Orthodox::new(Prunings::default()), method, &task, &stock),
            // A model is made for one diagram, and cannot be asked about changes to it.
            Some(game) if game.needs_model() => return self.solve(&task, &[]).map(drop),
            Some(game) => self.compose_in(game, method, &task, &stock),
        };
        let posed = |setup: Setup| checked(&Task { setup, ..task.clone() });
        for position in findings.positions.into_iter().filter_map(posed) {
            self.examine(&position, Route::DIAGRAM)?;
        }
        if let Some((setup, line)) = findings.problem
            && let Some(problem) = posed(setup)
        {
            self.census.add("problems walked back from an ending", 1);
            nets::follow(&problem, &line, self.census)?;
            self.solve(&problem, &line)?;
        }
        Ok(())
    }

    fn compose_in<G: Searchable>(
        &mut self,
        game: G,
        method: Method,
        task: &Task,
        stock: &Stock,
    ) -> Findings {
        let composer = Composer { rules: Definition::new(game), task, stock, dice: &mut self.dice };
        match method {
            Method::WalkBack(_) => composer.walk_back(),
            Method::Defy(_) => {
                self.census.add("attempts to compose against a filter", 1);
                Findings { positions: composer.defy().into_iter().collect(), problem: None }
            }
        }
    }

    fn find_games(&mut self, wanted: Wanted) -> Result<(), Difference> {
        let (task, _) = self.draw(GAMES, wanted);
        for _ in 0..3 {
            if let Some((problem, line)) = games::random_game(&mut self.dice, &task) {
                games::assignment::follow(&problem, &line, self.census)?;
                search::compare(&problem, &line, self.census)?;
            }
        }
        Ok(())
    }

    /// Compares the task's searches, and the positions along one solution, which it returns.
    fn solve(
        &mut self,
        task: &Task,
        known: &[(Side, MoveId)],
    ) -> Result<Option<Solution>, Difference> {
        if !node::has_few_moves(task) {
            return Ok(None);
        }
        if task.stipulation.is_battle() && task.is_orthodox() {
            super::proof_numbers::confirm(task, self.census)?;
        }
        let solution = self.dice.choice(search::compare(task, known, self.census)?);
        let line: Vec<_> = match &solution {
            // The general search marks the ids of its moves, so the game would not know them.
            Some(_) if task.shape().as_graph().is_some() => vec![],
            Some(key) if task.stipulation.is_battle() => vec![(task.setup.to_move, key.moves[0])],
            Some(it) => task.schedule(it.stage).movers.into_iter().zip(it.moves.clone()).collect(),
            None => vec![],
        };
        self.examine(task, Route { line: &line, half_moves: line.len().max(2) })?;
        Ok(solution)
    }

    fn examine(&mut self, task: &Task, route: Route) -> Result<(), Difference> {
        node::examine(task, route, &mut self.dice, self.census)
    }

    /// A legal problem with one of these stipulations, and the units that it is made of.
    fn draw(&mut self, plays: &[&str], wanted: Wanted) -> (Task, Stock) {
        loop {
            let rules = match wanted {
                Wanted::Orthodox => FairyRules { conditions: vec![], stock: Stock::orthodox() },
                _ => FairyRules::draw(&mut self.dice),
            };
            // Only a few rules need many attempts, and no filter or planner is on under those.
            let attempts = if wanted == Wanted::AnyFairy { DIAGRAMS_TRIED } else { 3 };
            let posed = (0..attempts).find_map(|attempt| {
                let task = self.crowded_problem(plays, &rules.stock, wanted, attempt);
                rules.impose(&mut self.dice, &task)
            });
            if let Some(posed) = posed.filter(|it| suits(it, wanted)) {
                self.census.add_rules(&rules.conditions, &posed);
                return (posed, rules.stock);
            }
        }
    }

    fn crowded_problem(
        &mut self,
        plays: &[&str],
        stock: &Stock,
        wanted: Wanted,
        attempt: usize,
    ) -> Task {
        let play = plays[self.dice.usize(..plays.len())];
        let mut task = with_stipulation(play);
        let count = self.dice.usize(2..if wanted == Wanted::Orthodox { 22 } else { 12 });
        let to_move = random_side(&mut self.dice);
        task.setup = stock.crowded(&mut self.dice, count, to_move);
        // Rules that have refused so many diagrams may want a small board, or one with levels.
        if attempt >= DIAGRAMS_TRIED - 4 {
            task.setup = setup_of(in_a_corner(&task.setup.diagram, attempt as u8 % 2), to_move);
        }
        task.destination = task.destination.map(|_| task.setup.diagram.clone());
        task
    }
}

fn suits(task: &Task, wanted: Wanted) -> bool {
    let Some(game) = task.fairy() else { return wanted == Wanted::Orthodox };
    match wanted {
        Wanted::Orthodox | Wanted::AnyFairy => true,
        _ if game.needs_model() => false,
        Wanted::Filtered => game.filters_last_move(),
        Wanted::FlightsFiltered => game.counts_on_flights(),
        Wanted::ChecksForbidden => game.counts_on_flights() && game.forbids_checks(),
        Wanted::Netted => game.counts_on_flights() && game.rules.capture_rules().is_some(),
        Wanted::NettedWithEffects => game.rules.capture_rules() == Some(CaptureRules::Fairy),
        Wanted::NettedOtherwise => nets::apply_beyond_captures(&game, task),
        Wanted::Planned => game
            .orthodoxy(&game.set_up(&task.setup))
            .is_some_and(|it| it.keeps_mates || task.stipulation.goal == Goal::AToB),
    }
}

/// A problem with bare kings, whose diagram is then replaced.
pub(super) fn with_stipulation(play: &str) -> Task {
    let kings = "Pieces White Ka1 Black Kh8";
    let destination = if play.contains("a=>b") { kings } else { "" };
    let text = format!("BeginProblem {kings} Stipulation {play} {destination} EndProblem");
    text.parse().expect("the lists hold stipulations that Galley has")
}

/// The diagram folded into the five by five squares at a1, and lifted to a level.
pub(super) fn in_a_corner(diagram: &Diagram, level: u8) -> Diagram {
    let mut folded = Diagram::EMPTY;
    for (on, unit) in diagram.units() {
        let square = Square::new(on.file() % 5, on.rank() % 5);
        folded.replace(Cell { level, square }, Some(unit));
    }
    folded
}
