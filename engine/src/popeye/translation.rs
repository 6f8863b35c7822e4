//! Restates a problem so that Popeye can be given it, or says why it cannot.
//!
//! The rulebook `pdb` reads some rules in ways for which Popeye has no option. Most of these
//! readings concern one rare event, such as castling or a mao's move. Where that event cannot
//! happen, Popeye's own reading gives the same play, and the problem can be written after all.

use super::wording::{self, no_words_for};
use crate::board::{Colour, Diagram, Kind, Language, Square, Traits, Unit};
use crate::catalogue::{Conditions, HALF_NEUTRAL, Rulebook, Stated};
use crate::problem::{Change, Problem, Twin};
use crate::refusal::Refusal;
use crate::rules::Goal;
use crate::stipulation::Stipulation;

impl Problem {
    /// The same problem under Popeye's rulebook, whose [`Problem::popeyes_spelling`] has only words
    /// that Popeye reads with the same meaning. The refusal names what Popeye has no words for.
    pub fn for_popeye(&self) -> Result<Problem, Refusal> {
        if let Some(fault) = self.twinnings.iter().find_map(|it| it.fault.clone()) {
            return Err(fault);
        }
        let material = Material::of(self);
        material.check()?;
        let restate = |conditions: &Conditions| {
            let restated = conditions.restated(|stated| {
                let mut stated = stated.without_defaults(self.rulebook);
                let whole = stated.clone();
                stated.options.retain(|(option, _)| material.may_matter(option, &whole));
                wording::with_tidy_lists(stated)
            });
            wording::check(&restated).map(|()| restated)
        };
        let mut problem = Problem { rulebook: Rulebook::Popeye, ..self.clone() };
        problem.conditions = restate(&self.conditions)?;
        for change in problem.twinnings.iter_mut().flat_map(|it| &mut it.changes) {
            if let Change::Conditions(others) = change {
                if others.has_one_starting("Invisibles") {
                    return Err(no_words_for("invisibles among a twin's conditions"));
                }
                *others = restate(others)?;
            }
        }
        Ok(problem)
    }
}

/// The units and rules that occur in any twin of a problem.
struct Material {
    diagrams: Vec<Diagram>,
    stipulations: Vec<Stipulation>,
    /// Every piece that a condition names, by its English code.
    named_pieces: Vec<String>,
    /// Some twin has several conditions, or a unit with an attribute. One rule may then bring about
    /// what another is about, as when Circe puts a rook back for castling.
    has_several_rules: bool,
    has_sentinels: bool,
}

impl Material {
    fn of(problem: &Problem) -> Material {
        let twins: Vec<Twin> = problem.twins().into_iter().flatten().collect();
        let stipulations: Vec<_> = twins.iter().map(|it| it.stipulation).collect();
        let is_proof_game = stipulations.iter().any(|it| it.goal == Goal::ProofGame);
        let starts =
            problem.origin.clone().into_iter().chain(is_proof_game.then(Diagram::game_array));
        let stated = || twins.iter().flat_map(|twin| twin.conditions.as_list());
        let lists = |it: &Stated| {
            let of_options = it.options.iter().flat_map(|(_, list)| list);
            it.arguments.iter().chain(of_options).cloned().collect::<Vec<_>>()
        };
        let has_several_rules = |twin: &Twin| {
            twin.conditions.as_list().len() > 1
                || twin.diagram.units().any(|(_, unit)| unit.traits != Traits::NONE)
        };
        Material {
            diagrams: twins.iter().map(|it| it.diagram.clone()).chain(starts).collect(),
            stipulations,
            named_pieces: stated().flat_map(lists).collect(),
            has_several_rules: twins.iter().any(has_several_rules),
            has_sentinels: stated().any(|it| it.entry.names[0] == "Sentinelles"),
        }
    }

    /// Refuses the units that Popeye does not have.
    fn check(&self) -> Result<(), Refusal> {
        if self.diagrams.iter().any(|it| !it.aloft().is_empty()) {
            Err(no_words_for("a board of several levels"))
        } else if self.has(|unit| !unit.kind.is_in_popeye()) {
            Err(no_words_for("the unicorn"))
        } else {
            Ok(())
        }
    }

    /// Whether an option of this condition can change the play. In case of doubt it can.
    fn may_matter(&self, option: &str, stated: &Stated) -> bool {
        let is_parrain =
            ["Parrain", "ContraParrain", "LastMove"].iter().any(|it| stated.names_option(it));
        let is_series = self.stipulations.iter().any(|it| it.series);
        match option {
            "AsPawn" | "OwnerPromotes" => stated.names_option("Couscous") && self.may_have_pawns(1),
            "BothCastle" | "BothCross" | "WithoutCastling" => self.may_castle(),
            "CentreToCentre" => self.has_piece("MA") || self.has_piece("MO"),
            "CountsSentinels" => stated.names_option("MaximumTotal"),
            "EnPassantBound" | "VictimLeavesNone" | "WaitsForCapturer" => self.may_have_pawns(2),
            "FromArrival" => {
                (is_parrain || stated.names_option("Equipollents")) && self.may_have_pawns(2)
            }
            "LadderGoesOn" => {
                !self.named_pieces.is_empty() || self.has(|it| it.kind.orthodox().is_none())
            }
            "MayNotCrossCheck" => !stated.names_option("RexExclusive") || self.has_several_rules,
            "NeutralsChange" => {
                self.has_sentinels
                    || self.has(|it| it.colour == Colour::Neutral || it.traits.has(HALF_NEUTRAL))
            }
            "OnlyMateMayCheck" => self.stipulations.iter().any(|it| it.goal == Goal::Check),
            "SeriesBindsBlack" => is_series,
            "VictimsNextMove" => is_parrain && is_series,
            _ => true,
        }
    }

    fn units(diagram: &Diagram) -> impl Iterator<Item = Unit> {
        diagram.units_from_below().map(|(_, unit)| unit)
    }

    fn has(&self, is_meant: impl Fn(Unit) -> bool) -> bool {
        self.diagrams.iter().flat_map(Material::units).any(is_meant)
    }

    /// Whether a piece with this English code is there or is named, if only as half of a hunter.
    fn has_piece(&self, code: &str) -> bool {
        let is_meant = |other: &str| other.split('/').any(|half| half == code);
        self.named_pieces.iter().any(|it| is_meant(it))
            || self.has(|unit| is_meant(&unit.kind.code(Language::English)))
    }

    /// Whether there may be at least this many pawns. Any fairy piece counts, since some move as
    /// pawns do.
    fn may_have_pawns(&self, fewest: usize) -> bool {
        let is_pawn = |unit: &Unit| unit.kind == Kind::PAWN || unit.kind.orthodox().is_none();
        let has_enough = |it: &Diagram| Material::units(it).filter(is_pawn).count() >= fewest;
        self.has_several_rules
            || !self.named_pieces.is_empty()
            || self.diagrams.iter().any(has_enough)
    }

    fn may_castle(&self) -> bool {
        let is_at_home = |(on, unit): (Square, Unit)| {
            unit.kind.is_king() && on.file() == 4 && [0, 7].contains(&on.rank())
        };
        self.has_several_rules || self.diagrams.iter().flat_map(Diagram::units).any(is_at_home)
    }
}
