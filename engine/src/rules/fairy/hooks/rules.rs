//! The hooks that a task's rules have installed, and the facts that follow from them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::endings::Endings;
use super::kinds::*;
use super::task_facts::TaskFacts;
use crate::board::{BySide, Cell, Floor, Kind, Side, Square, SquareSet, Tag, Traits, Unit};
use crate::pruning::Prunings;
use crate::rules::Goal;
use crate::rules::fairy::walks::{self, Routes, Surface};
use crate::rules::fairy::{
    Answer, Caveat, Fairy, FastPaths, FieldAllocator, GameArray, Guarantees, ModelFactory,
    Position, Promotions, StateField, Step, promotion,
};

/// All the rules of one task. [`Rules::new`] gives those of orthodox chess, each condition and
/// attribute then changes settings and adds hooks, and [`Rules::finish`] makes a game of them.
pub(crate) struct Rules {
    pub(crate) task: TaskFacts,
    pub(crate) prunings: Prunings,

    pub(crate) kings_are_royal: bool,
    pub(crate) may_lack_kings: bool,
    pub(crate) may_have_many_kings: bool,
    /// Whether a real move may capture a king.
    pub(crate) kings_may_be_captured: bool,
    /// Whether the side that is not to move may be in check in the diagram.
    pub(crate) may_start_in_check: bool,
    pub(crate) captures_friends: bool,
    pub(crate) moves_own_units: bool,
    /// Whether a side may make the moves of its opponent's units.
    pub(crate) moves_enemy_units: bool,
    /// Whether units can wait below the board.
    pub(crate) has_underworld: bool,

    pub(crate) array: GameArray,
    /// The kinds that a unit goes through if it changes with every move. The last is the first
    /// again. If the list is empty, [`Rules::next_in_cycle`] takes the officers.
    pub(crate) cycle: Vec<Kind>,
    /// The unit that was captured in the move that led to the diagram, and its square.
    pub(crate) last_victim: Option<(Unit, Square)>,
    /// How far a pawn advances from its own first rank.
    pub(crate) first_rank_advance: u8,
    /// Whether castling is written as the moves of two units.
    pub(crate) spells_out_castling: bool,
    /// Whether people write a move as the steps of several units.
    pub(crate) has_joint_moves: bool,
    pub(crate) promotions: Promotions,
    pub(crate) surface: Surface,
    pub(crate) floors: Vec<Floor>,
    /// For each side and departure square, the squares on which a move or a check may end.
    pub(crate) geometry: BySide<[SquareSet; 64]>,

    /// These change the position from which play starts.
    pub(crate) preparations: Vec<Box<Preparation>>,
    pub(crate) pending_promotions: Vec<Box<PendingPromotionHook>>,
    /// These change how units move and observe. A hook's own questions are answered as if it were
    /// not installed, so none can call itself for ever.
    pub(crate) powers: Vec<PowersRule>,
    /// The walks that those hooks may give a royal unit, besides the walks of the units on the
    /// board.
    pub(crate) royal_walks: Vec<Kind>,
    /// If this is set, units go elsewhere before they capture.
    pub(crate) approach: Option<Approach>,
    pub(crate) restraints: Vec<Restraint>,
    pub(crate) capture_restraints: Vec<CaptureRestraint>,
    pub(crate) extra_steps: Vec<StepRule<StepsHook>>,
    /// Lists a king's castlings, in place of the orthodox ones.
    pub(crate) castlings: Option<Box<StepsHook>>,
    pub(crate) special_moves: Vec<SpecialMove>,
    /// Every step of a real move must pass these tests.
    pub(crate) step_filters: Vec<StepRule<StepTest>>,
    /// A unit gives check only if its capture of the king passes these tests.
    pub(crate) check_filters: Vec<Box<StepTest>>,
    pub(crate) effects: Vec<Effect>,
    /// A rule that has units reborn calls these for each of them.
    pub(crate) on_rebirth: Vec<Box<RebirthHook>>,
    /// These redefine check, each in terms of the ones before it.
    pub(crate) check: Vec<Box<CheckHook>>,
    pub(crate) lookaheads: Vec<Lookahead>,
    pub(crate) preferences: BySide<Vec<Preference>>,
    pub(crate) endings: Endings,
    /// If this is set, a victim is reborn only on a square that passes the test.
    pub(crate) rebirth_test: Option<fn(&Position, Square) -> bool>,
    /// Recognises the end of a proof game, where a rule does not define that by a diagram.
    pub(crate) arrival: Option<Box<PositionTest>>,
    pub(crate) units_in_hand: Option<Box<UnitsInHand>>,
    /// A proof game must end with these traits on the same units as its diagram. They are the
    /// attributes that the task's diagrams state, and those that a rule adds. Any other is not
    /// compared, since a diagram seldom shows what only the play brings about.
    pub(crate) compared_traits: Traits,
    /// Where a diagram shows imitators.
    pub(crate) imitators: Option<Box<SquaresOf>>,
    /// Sets up the game, if its positions or moves are not those of [`Fairy`].
    pub(crate) model: Option<Box<ModelFactory>>,
    pub(crate) caveats: Vec<Caveat>,

    /// What all hooks guarantee together. It is empty until the rules are finished.
    pub(super) guarantees: Guarantees,
    pub(crate) fast_paths: FastPaths,
    /// Fields that are set while an earlier move has left an effect for the next to carry out, such
    /// as a rebirth in Circe Parrain. The shortcuts for quiet moves are off until they are clear.
    pub(crate) pending_effects: Vec<StateField>,
    /// A cache, by walk and side, of the routes of the kinds that are sure to be needed.
    pub(crate) routes: Box<[[Option<&'static Routes>; 2]; 256]>,
    /// These update the state fields when a side is imagined not to move, as in a threat.
    pub(crate) on_null_move: Vec<Box<Preparation>>,
    /// These update the state fields when the board is turned.
    pub(crate) on_turning: Vec<Box<TurningHook>>,
    /// The name of the condition or attribute that is being installed.
    pub(crate) installing: &'static str,
    /// The matters that only one rule can settle, each with that rule.
    pub(super) claims: Vec<(String, &'static str)>,
    pub(super) fields: FieldAllocator,
    pub(super) origins: Option<Tag>,
    pub(super) tag_bits_taken: u32,
    pub(super) exemptions_taken: u32,

    pub(super) undecided: AtomicBool,
}

impl Rules {
    /// Adds what every game has, once all attributes and conditions are installed. It fails with
    /// the reason if the diagram does not fit the rules.
    pub(crate) fn finish(mut self) -> Result<Fairy, String> {
        self.check_room()?;
        if let Goal::Kiss(on) = self.task.goal
            && !self.task.occupied.contains(on)
        {
            return Err(format!("there is no unit on {on} to be kissed"));
        }
        walks::install_borrowing(&mut self);
        promotion::install(&mut self);
        self.effects.sort_by_key(|effect| effect.stage);
        self.guarantees = self.common_guarantees();
        self.fast_paths = FastPaths::of(&self);
        for kind in self.task.kinds().into_iter().chain(self.officers()) {
            let routes = Side::BOTH.map(|side| self.routes_of(kind, side, self.first_rank_advance));
            self.routes[kind.walk()] = routes.map(Some);
        }
        Ok(Fairy::new(self))
    }

    /// Fails if the units do not fit on the board, or if there are more hooks than can be numbered.
    fn check_room(&self) -> Result<(), String> {
        for diagram in self.task.destination.iter().chain([&self.task.setup.diagram]) {
            let buried = diagram.buried().iter().filter(|_| !self.has_underworld);
            let mut doubled = diagram.aloft().windows(2).filter(|pair| pair[0].0 == pair[1].0);
            let shared = buried.map(|it| it.0.into()).next().or(doubled.next().map(|it| it[0].0));
            let is_off = |on: &Cell| !self.floors.iter().any(|floor| floor.contains(*on));
            if let Some(on) = shared {
                return Err(format!("two units stand on {on}"));
            } else if let Some(on) = diagram.units_from_below().map(|it| it.0).find(is_off) {
                return Err(format!("{on} is not on the board"));
            }
        }
        // A view has one bit for each powers hook, and a rank has one byte for each preference.
        let preferences = self.preferences.0.iter().map(Vec::len).max().unwrap_or(0);
        if self.powers.len() > u16::BITS as usize || preferences > size_of::<u64>() {
            return Err("there are too many conditions that change or rank moves".into());
        }
        // A pending promotion has one byte for its kind.
        if self.promotions.kinds.len() > u8::MAX.into() {
            return Err(format!("a pawn may have at most {} kinds to promote to", u8::MAX));
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn routes_of(
        &self,
        walk: Kind,
        side: Side,
        first_rank_advance: u8,
    ) -> &'static Routes {
        Routes::of(walk, side, first_rank_advance, self.surface)
    }

    pub(crate) fn new(task: TaskFacts, prunings: Prunings) -> Rules {
        let compared_traits = task.units.iter().fold(Traits::NONE, |all, it| all | it.traits);
        Rules {
            task,
            prunings,
            kings_are_royal: true,
            may_lack_kings: false,
            may_have_many_kings: false,
            kings_may_be_captured: false,
            may_start_in_check: false,
            captures_friends: false,
            moves_own_units: true,
            moves_enemy_units: false,
            has_underworld: false,

            array: GameArray::ORTHODOX,
            cycle: vec![],
            last_victim: None,
            first_rank_advance: 0,
            spells_out_castling: false,
            has_joint_moves: false,
            promotions: Promotions::default(),
            surface: Surface::FLAT,
            floors: vec![Floor::BOARD],
            geometry: BySide([[SquareSet::ALL; 64]; 2]),
            preparations: vec![],
            pending_promotions: vec![],
            powers: vec![],
            royal_walks: vec![],
            approach: None,
            restraints: vec![],
            capture_restraints: vec![],
            extra_steps: vec![],
            castlings: None,
            special_moves: vec![],
            step_filters: vec![],
            check_filters: vec![],
            effects: vec![],
            on_rebirth: vec![],
            check: vec![],
            lookaheads: vec![],
            preferences: BySide::default(),
            endings: Endings::default(),
            rebirth_test: None,
            arrival: None,
            units_in_hand: None,
            compared_traits,
            imitators: None,
            model: None,
            caveats: vec![],
            guarantees: Guarantees::empty(),
            installing: "",
            fast_paths: FastPaths::default(),
            pending_effects: vec![],
            routes: Box::new([[None; 2]; 256]),
            on_null_move: vec![],
            on_turning: vec![],
            claims: vec![],
            fields: FieldAllocator::default(),
            origins: None,
            tag_bits_taken: 0,
            exemptions_taken: 0,

            undecided: AtomicBool::new(false),
        }
    }

    /// The kinds that a chameleon goes through unless others are listed. The last is the first again.
    pub(crate) fn usual_cycle(&self) -> [Kind; 5] {
        let [queen, knight, rook, bishop] = self.officers();
        [knight, bishop, rook, queen, knight]
    }

    /// The kind that follows this one in [`Rules::cycle`], or the same if it is not in there.
    pub(crate) fn next_in_cycle(&self, kind: Kind) -> Kind {
        let usual = self.usual_cycle();
        walks::next_in(if self.cycle.is_empty() { &usual } else { &self.cycle }, kind)
    }

    /// Abolishes check. A side is mated once its king has been captured.
    pub(crate) fn end_by_capture(&mut self) -> Result<(), String> {
        if self.task.goal == Goal::Check {
            return Err("there is no check, so that cannot be the goal".into());
        }
        self.kings_may_be_captured = true;
        self.check.push(Box::new(|view, side, _| view.at.royals_of(side).is_empty()));
        self.claim("what check is")
    }

    /// Makes kings ordinary units, to which pawns may promote.
    pub(crate) fn depose_kings(&mut self) -> Result<(), String> {
        if self.task.has(Traits::ROYAL) {
            return Err("it clashes with the attribute Royal".into());
        }
        (self.kings_are_royal, self.promotions.includes_kings) = (false, true);
        self.claim("what kings are")?;
        self.claim("what check is")
    }

    /// Reserves some bits in every position for a rule to remember something.
    pub(crate) fn state_field(&mut self, bits: u32) -> StateField {
        self.fields.allocate(bits)
    }

    /// Reserves some bits in every unit. All the tags of the catalogue fit at once.
    pub(crate) fn tag(&mut self, bits: u32) -> Tag {
        let tag = Tag::after(self.tag_bits_taken, bits).expect("a unit has room for every tag");
        self.tag_bits_taken += bits;
        tag
    }

    /// Reserves a bit in every view, for a hook whose questions would otherwise call it again.
    pub(crate) fn exemption(&mut self) -> Exemption {
        let bit = 1_u16.checked_shl(self.exemptions_taken).expect("a view has room for every rule");
        self.exemptions_taken += 1;
        Exemption(bit)
    }

    /// Reserves a state field that describes only the last half move, so that a null move clears
    /// it.
    pub(crate) fn last_move_field(&mut self, bits: u32) -> StateField {
        let field = self.state_field(bits);
        self.on_null_move.push(Box::new(move |_, at| at.set_state(field, 0)));
        field
    }

    /// Whether a side that has this step, and no other, is mated or stalemated all the same.
    #[inline]
    pub(crate) fn is_ignored_in_endings(&self, step: Step) -> bool {
        self.special_moves.iter().any(|it| it.motion == step.motion && it.is_ignored_in_endings)
    }

    /// Turns an answer into a `bool`. An undecided one counts as no, and marks all results under
    /// these rules as not to be trusted.
    #[inline]
    pub(crate) fn settle(&self, answer: Answer) -> bool {
        if answer == Answer::Undecided {
            self.undecided.store(true, Relaxed);
        }
        answer == Answer::Yes
    }

    pub(crate) fn is_undecided(&self) -> bool {
        self.undecided.load(Relaxed)
    }
}
