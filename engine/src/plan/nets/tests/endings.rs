//! Wanders from one ending to the next by small changes, and checks that the nets allow each.
//!
//! Endings are rare among random positions, and forced mates very rare. But a small change to one
//! often gives another, and after many changes nothing of the first is left.

use fastrand::Rng;

use super::searches::compare;
use crate::board::{Diagram, Side, Square, SquareSet, Unit};
use crate::plan::nets::{NetGuide, Tables, with_eager_nets};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::{Fairy, Ply, Position};
use crate::rules::{Describe, Game, Manner, Setup};
use crate::search::{Aim, Guide};
use crate::testing::{pieces, scaled, task, task_on};

/// A stipulation of two half moves, the same with more, and a position that solves the first.
const STARTS: [(&str, &str, &str); 7] = [
    ("h#1", "h#2", "White Kb6 Rh1 Black Kb8"),
    ("h#1", "ser-h#3", "White Kf3 Qa4 Black Kh4 Ph5 Pg5 Rc4"),
    ("h=1", "h=2", "White Kc1 Rh3 Bf4 Black Ka1 Pb3 Pf5 Sb1"),
    ("hs#1", "hs#2", "White Kh1 Qb6 Pg2h2 Black Kf1 Re1"),
    ("hs#1", "ser-s#3", "White Kh1 Bg1 Ph2 Ra1 Rg8 Black Kf1 Se1 Ph3"),
    ("hs#1", "hs#1.5", "White Ka8 Qa6 Rd4 Black Kc7 Qb1"),
    ("hs#1", "hs#1.5", "White Kc2 Ra6 Pb2b3c3d2g3g4 Black Ke5 Rh1 Bh7 Sb1 Pe4d5"),
];

/// Conditions, and the fairy units that may come on the board.
const GENRES: [(&str, &str); 24] = [
    ("", ""),
    ("", "White Gc2 Nd2 Black Gc7 Nd7"),
    ("", "White PAc2 Ld2 EQe2 Black VAc7 Ld7 MAe7"),
    ("", "White BPc2 ROd2 Black SIc7 LId7 BPe7"),
    ("", "Neutral Sc4 Rd2 Pe2 Gf3"),
    ("Condition Circe", "White Gc2 Black Gc7"),
    ("Condition Circe RexInclusive", "Neutral Sc4"),
    ("Condition PWC", "White Gc2 Black Lc7"),
    ("Condition AntiCirce", "White Gc2 Black Gc7"),
    ("Condition AntiCirce Cheylan Circe Strict", ""),
    ("Condition AndernachChess", ""),
    ("Condition Take&MakeChess", "Black Nc7"),
    ("Condition Take&MakeChess", "Black Gc7"),
    ("Condition CirceAssassin", ""),
    ("Condition ImmunChess", ""),
    ("Condition ChecklessChess", "White Gc2 Black Gc7"),
    ("Condition ChecklessChess Circe", "Neutral Rd2"),
    ("Condition Sentinelles", "White Gc2"),
    ("Condition Sentinelles PionAdvers", ""),
    ("Condition HaanerChess", "White Gc2"),
    ("Condition MarsCirce", ""),
    ("Condition VaultingKings N", ""),
    ("Condition KamikazeChess GridChess", ""),
    ("Condition Madrasi Hole e5", "White Gc2"),
];

const OFFICERS: &str = "White Ka1 Qb1 Rb2 Ba3 Sb3 Pa2 Black Kh8 Qg8 Rg7 Bh6 Sg6 Ph7";

struct Wanderer {
    /// A problem that has every unit of the genre, so that its game and tables serve all positions.
    task: Task,
    aim: Aim<Fairy>,
    tables: Tables,
    stock: Vec<Unit>,
}

impl Wanderer {
    fn new(play: &str, (conditions, units): (&str, &str)) -> Wanderer {
        let task = task(&format!("Pieces {OFFICERS} {units} Stipulation {play} {conditions}"));
        let game = task.fairy_game(Prunings::default()).unwrap();
        let stock =
            task.setup.diagram.units().map(|(_, unit)| unit).filter(|it| !it.kind.is_king());
        let (aim, stock) = (Aim::new(game, &task, task.stipulation.goal), stock.collect());
        Wanderer { tables: with_eager_nets(|| Tables::of(&task)).unwrap(), aim, stock, task }
    }

    /// Moves, replaces, adds or removes a unit. Removals are likelier on a crowded board.
    fn changed(&self, dice: &mut Rng, diagram: &Diagram) -> Option<Diagram> {
        let (mut changed, units) = (diagram.clone(), diagram.units().collect::<Vec<_>>());
        let (on, unit) = *dice.choice(&units)?;
        let reach = [1, 2, 7][dice.usize(..3)];
        let near = on.offset(dice.i8(-reach..=reach), dice.i8(-reach..=reach));
        let free = near.filter(|&it| diagram[it].is_none());
        match dice.usize(..units.len()) {
            0 if !unit.kind.is_king() => changed[on] = dice.choice(&self.stock).copied(),
            1 | 2 => changed[free?] = dice.choice(&self.stock).copied(),
            6.. if !unit.kind.is_king() => changed[on] = None,
            _ => (changed[on], changed[free?]) = (None, Some(unit)),
        }
        let is_misplaced = |(on, unit): (Square, Unit)| {
            self.tables.holes.contains(on)
                || unit.kind.is_pawn() && SquareSet::END_RANKS.contains(on)
        };
        let is_fit = !changed.units().any(is_misplaced);
        is_fit.then_some(changed)
    }

    /// The position, and the first moves of its solutions.
    fn solve(&self, diagram: &Diagram) -> Option<(Position, Vec<Ply>)> {
        let (game, is_forced) = (&self.aim.game, self.task.setup.to_move == Side::White);
        let at = game.set_up(&Setup {
            diagram: diagram.clone(),
            unmoved: SquareSet::EMPTY,
            ..self.task.setup
        });
        let ends = |next: &Position| {
            if is_forced { self.aim.must_reach(next) } else { self.aim.can_reach(next) }
        };
        let moves = (!game.in_check(&at, !at.to_move)).then(|| game.successors(&at))?;
        let keys: Vec<_> =
            moves.iter().filter(|(_, next)| ends(next)).map(|(key, _)| *key).collect();
        (!keys.is_empty()).then_some((at, keys))
    }

    /// Whether the nets allow all these first moves, unless they are too many to list.
    fn allows(&self, at: &Position, keys: &[Ply]) -> Option<bool> {
        let (game, shape) = (&self.aim.game, self.task.shape());
        let schedule = self.task.schedule(*self.task.stages().end());
        let guide =
            || NetGuide::new((&self.tables, false), &self.task, shape.as_line()?, &schedule);
        let mut guide = with_eager_nets(guide).unwrap();
        if guide.is_hopeless(0, game.units(at)) {
            return Some(false);
        }
        let arrivals = guide.arrivals()?;
        let mut quiet = keys.iter().filter(|&&key| game.manner(at, key) == Manner::Quiet);
        Some(quiet.all(|key| arrivals[key.step.from.index()].contains(key.step.to)))
    }
}

#[test]
fn the_nets_allow_every_ending_that_small_changes_lead_to() {
    let mut dice = Rng::with_seed(1);
    for genre @ (conditions, _) in GENRES {
        let mut endings = 0;
        for (play, longer_play, start) in STARTS {
            let wanderer = Wanderer::new(play, genre);
            let mut diagram = task(&format!("Pieces {start} Stipulation {play}")).setup.diagram;
            for step in 1..=scaled(250) {
                let Some(changed) = wanderer.changed(&mut dice, &diagram) else { continue };
                let Some((at, keys)) = wanderer.solve(&changed) else { continue };
                let Some(is_allowed) = wanderer.allows(&at, &keys) else { continue };
                assert!(is_allowed, "{play} {conditions}{}", pieces(&changed));
                if step % 200 == 0 {
                    task_on(&changed, &format!("{longer_play} {conditions}")).as_ref().map(compare);
                }
                (diagram, endings) = (changed, endings + 1);
            }
        }
        assert!(endings > 20, "only {endings} endings under {genre:?}");
    }
}
