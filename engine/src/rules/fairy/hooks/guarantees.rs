//! What a hook promises never to do, so that a shortcut can rely on it.
//!
//! A hook guarantees nothing unless its condition says so. The rules as a whole give only the
//! guarantees that every one of their hooks gives, and a shortcut is off unless they give all that
//! it needs. So a condition that declares nothing is slow, but never loses a solution.
//!
//! Take Andernach chess, whose one effect hands a capturer to the opponent. It declares
//! [`Guarantees::CAPTURES_GAIN_NOTHING`], and so the search for a mate may skip a capture that
//! would give no check in orthodox chess. Anticirce cannot declare that, because its capturer may
//! check from the square on which it is reborn.
//!
//! A false declaration would lose solutions, so `audit.rs` compares each with what its hook does.

use super::kinds::Effect;
use super::rules::Rules;
use crate::board::{BySide, SquareSet};
use crate::rules::fairy::walks::Surface;

bitflags::bitflags! {
    /// A guarantee includes the weaker ones that follow from it.
    ///
    /// The *looks* of a position are its holes, its [`Rules::pending_effects`], and the square, kind, colour and royalty of each
    /// unit. A *quiet* step or move captures nothing, and is no castling, swap or special move.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Guarantees: u64 {
        // An effect may declare these.

        /// It leaves the looks as they are in a quiet move.
        const KEEPS_LOOKS_IN_QUIET_MOVES = 1 << 0;
        /// It never makes a quiet move illegal.
        const ALLOWS_QUIET_MOVES = 1 << 1;
        /// It does nothing at all in a quiet move, unless one of [`Rules::pending_effects`] is set.
        const IGNORES_QUIET_MOVES = 1 << 2
            | Self::KEEPS_LOOKS_IN_QUIET_MOVES.bits()
            | Self::ALLOWS_QUIET_MOVES.bits();
        /// In a capture it may hand the capturer to the opponent, and put one unit of the victim's
        /// colour on an empty square. Otherwise it leaves the looks as they are.
        const AT_MOST_THE_VICTIM_RETURNS = 1 << 3;
        /// In a capture it may hand the capturer to the opponent, and otherwise leaves the looks as
        /// they are.
        const CAPTURES_GAIN_NOTHING = 1 << 4 | Self::AT_MOST_THE_VICTIM_RETURNS.bits();
        /// It leaves the looks as they are in a capture.
        const KEEPS_LOOKS_IN_CAPTURES = 1 << 5 | Self::CAPTURES_GAIN_NOTHING.bits();
        /// It fills, empties or recolours at most two squares that the move has not yet involved.
        const CHANGES_TWO_MORE_SQUARES_AT_MOST = 1 << 6;
        /// It fills, empties or recolours only squares that the move has involved already.
        const CHANGES_NO_MORE_SQUARES = 1 << 7 | Self::CHANGES_TWO_MORE_SQUARES_AT_MOST.bits();
        /// In a capture it neither removes nor recolours a royal unit other than the capturer.
        const SPARES_OTHER_KINGS = 1 << 8;
        /// It never brings back a royal unit that has been captured.
        const NEVER_REVIVES_A_KING = 1 << 9;
        /// It never makes the capture of a royal unit illegal either, so it has no say in check.
        const LEAVES_CHECK_ALONE = 1 << 10
            | Self::SPARES_OTHER_KINGS.bits()
            | Self::NEVER_REVIVES_A_KING.bits();
        /// It may take units off the board, and give any that is not royal to White or to Black. It
        /// adds none, changes no kind, and changes the royalty only of kings.
        const AT_MOST_RECOLOURS_UNITS = 1 << 40;
        /// It changes no colour either, and gives no right to castle.
        const AT_MOST_REMOVES_UNITS = 1 << 55 | Self::AT_MOST_RECOLOURS_UNITS.bits();
        /// It may send the mover to an empty square, and change the kinds of the mover and of its
        /// partner in castling. Otherwise it leaves the looks as they are.
        const CHANGES_ONLY_THE_MOVER = 1 << 41;
        /// It does nothing unless the move captures a king.
        const ACTS_ONLY_AGAINST_KINGS = 1 << 42;
        /// It empties no square. Any unit that it adds or changes has a kind that is orthodox, that
        /// was in the game, or to which pawns promote.
        const EMPTIES_NO_SQUARE = 1 << 61;
        /// In every move it leaves the looks, and the rights to castle and to capture en passant.
        const KEEPS_THE_BOARD = 1 << 11
            | Self::AT_MOST_REMOVES_UNITS.bits()
            | Self::CHANGES_ONLY_THE_MOVER.bits()
            | Self::EMPTIES_NO_SQUARE.bits()
            | Self::KEEPS_LOOKS_IN_QUIET_MOVES.bits()
            | Self::KEEPS_LOOKS_IN_CAPTURES.bits()
            | Self::CHANGES_NO_MORE_SQUARES.bits()
            | Self::SPARES_OTHER_KINGS.bits()
            | Self::NEVER_REVIVES_A_KING.bits();

        /// It never makes a move illegal.
        const ALLOWS_EVERY_MOVE = 1 << 48 | Self::ALLOWS_QUIET_MOVES.bits();
        /// It does no more than put a new unit on the departure square, or holes on the squares that
        /// the move has vacated. It leaves nothing that the mover would not also leave by any quiet
        /// step from that square on an empty board. `two_units.rs` finds out what that is.
        const ONLY_LEAVES_BEHIND = 1 << 49
            | Self::ALLOWS_EVERY_MOVE.bits()
            | Self::LEAVES_CHECK_ALONE.bits();

        // An effect of captures, or a hook that adds steps, may declare these.

        /// It gives [`Guarantees::CONCERNS_TWO_UNITS`], except that it may remove a unit that is in
        /// the way.
        const PLACES_ONLY_TWO_UNITS = 1 << 50;
        /// What it makes of a capture depends only on the capturer, the victim and their squares,
        /// and it changes no other unit. Other units can only be in the way. If one stands where
        /// the effect does put one of the two on an empty board, that unit is lost or the capture is illegal. A
        /// hook that adds steps leaves the quiet ones alone, and may also depend on hurdles that
        /// the victim's walk needs. `two_units.rs` finds out what such hooks do.
        const CONCERNS_TWO_UNITS = 1 << 62 | Self::PLACES_ONLY_TWO_UNITS.bits();

        // A hook that changes powers may declare these.

        /// It lets a unit capture by no walks but the orthodox ones, those of the units on the board
        /// and [`Rules::royal_walks`].
        const CAPTURES_BY_KNOWN_WALKS = 1 << 43;
        /// A unit observes only by its own walk, and only from its own square or from those that
        /// the hook's [`super::kinds::PowersRule::relocation`] names.
        const OBSERVES_BY_OWN_WALK = 1 << 12 | Self::CAPTURES_BY_KNOWN_WALKS.bits();
        /// It changes only the powers of royal units, and gives them no walks but those of the
        /// units on the board and [`Rules::royal_walks`].
        const CHANGES_ONLY_ROYAL_POWERS = 1 << 13 | Self::CAPTURES_BY_KNOWN_WALKS.bits();
        /// Nor does it give them the walks of the units on the board.
        const LENDS_ONLY_ROYAL_WALKS = 1 << 51 | Self::CHANGES_ONLY_ROYAL_POWERS.bits();
        /// A unit moves quietly only by its own walk, and only from its own square.
        const MOVES_QUIETLY_BY_OWN_WALK = 1 << 14;
        /// No hook changes powers at all.
        const KEEPS_POWERS = 1 << 15
            | Self::MOVES_QUIETLY_BY_OWN_WALK.bits()
            | Self::OBSERVES_BY_OWN_WALK.bits()
            | Self::CHANGES_ONLY_ROYAL_POWERS.bits();

        // A hook that changes powers or steps, or that immobilises units, may declare these.

        /// It never takes a quiet step away from a royal unit that is an orthodox king.
        const KEEPS_FLIGHTS_OF_KINGS = 1 << 16;
        /// It never takes a quiet step away from any royal unit that is no pawn.
        const KEEPS_FLIGHTS = 1 << 17 | Self::KEEPS_FLIGHTS_OF_KINGS.bits();

        // A hook that adds or filters steps, or a special move, may declare these.

        /// It neither adds nor takes away a quiet step.
        const KEEPS_QUIET_STEPS = 1 << 18;
        /// It takes away no quiet step. This is for a filter, which cannot add one.
        const ALLOWS_QUIET_STEPS = Self::KEEPS_QUIET_STEPS.bits() | Self::KEEPS_FLIGHTS.bits();
        /// It adds no step for a unit that can neither capture nor castle.
        const ADDS_ONLY_TO_CAPTURES = 1 << 19;
        /// It adds only quiet steps of units that are no pawns, and castlings of unmoved units.
        const ADDS_ONLY_SIMPLE_STEPS = 1 << 20;
        /// It adds only quiet steps, and captures of the unit on the square of arrival.
        const ADDS_ONLY_PLAIN_STEPS = 1 << 44;
        /// It adds only castlings, in which an orthodox king goes two squares towards an orthodox
        /// rook of any colour on its rank or file.
        const ADDS_ONLY_CASTLINGS_WITH_ROOKS = 1 << 45;
        /// No hook adds a step at all.
        const ADDS_NO_STEPS = 1 << 21
            | Self::ADDS_ONLY_PLAIN_STEPS.bits()
            | Self::ADDS_ONLY_CASTLINGS_WITH_ROOKS.bits()
            | Self::ADDS_ONLY_TO_CAPTURES.bits()
            | Self::ADDS_ONLY_SIMPLE_STEPS.bits();
        /// Before its effects, a move fills, empties or recolours at most four squares.
        const STEPS_CHANGE_FOUR_SQUARES_AT_MOST = 1 << 22;
        /// It leaves the looks as they are. This is for a special move.
        const MOVES_NOTHING = 1 << 52 | Self::STEPS_CHANGE_FOUR_SQUARES_AT_MOST.bits();

        // A lookahead may declare these.

        /// It allows a move that gives no check, if no enemy has an open route to the mover's king
        /// then. Where a hook changes powers, the king must also be out of every enemy's sight.
        const ALLOWS_SAFE_MOVES = 1 << 23;
        /// It allows such a move even if it gives check.
        const ALLOWS_SAFE_CHECKS = 1 << 24 | Self::ALLOWS_SAFE_MOVES.bits();

        // Nobody declares these. Each holds unless a hook or a setting of some kind is in use.

        /// A side is in check if, and only if, one of its royal units could be captured.
        const USUAL_CHECK = 1 << 25;
        /// No restraint or filter keeps a unit from checking by a route that is open.
        const UNRESTRAINED_CHECKS = 1 << 26;
        /// No pawn waits on a promotion square, to be promoted at the start of a later move.
        const PROMOTES_AT_ONCE = 1 << 27;
        /// A pawn must promote on its last rank, and the new unit gets no mark.
        const USUAL_PROMOTION = 1 << 28;
        /// Kings castle only as in orthodox chess, or by steps that a hook adds.
        const USUAL_CASTLING = 1 << 29;
        /// Kings are royal, and no real move captures one for good.
        const USUAL_KINGS = 1 << 30;
        /// A unit captures only units of the other side.
        const CAPTURES_ONLY_ENEMIES = 1 << 31;
        /// No edges of the board are joined.
        const FLAT_BOARD = 1 << 32;
        /// A side moves its own units, and no others.
        const MOVES_OWN_UNITS = 1 << 47;
        /// A proof game ends when its diagram is reached.
        const ENDS_AT_THE_DIAGRAM = 1 << 33;
        /// Nothing is in use that could make or spoil a mate or a stalemate.
        const USUAL_MATES = 1 << 34;
    }
}

/// The guarantees fall into families by the kind of hook that could break them. A filter of steps,
/// for instance, gets no draft to edit, and so gives all of [`Guarantees::ABOUT_EFFECTS`].
impl Guarantees {
    const ABOUT_EFFECTS: Self =
        Self::IGNORES_QUIET_MOVES.union(Self::LEAVES_CHECK_ALONE).union(Self::KEEPS_THE_BOARD);
    const ABOUT_ADDED_STEPS: Self =
        Self::ADDS_NO_STEPS.union(Self::STEPS_CHANGE_FOUR_SQUARES_AT_MOST);
    const ABOUT_SETTINGS: Self = Self::PROMOTES_AT_ONCE
        .union(Self::USUAL_PROMOTION)
        .union(Self::USUAL_CASTLING)
        .union(Self::USUAL_KINGS)
        .union(Self::CAPTURES_ONLY_ENEMIES)
        .union(Self::MOVES_OWN_UNITS)
        .union(Self::FLAT_BOARD)
        .union(Self::ENDS_AT_THE_DIAGRAM);

    /// Every family, less those that a kind of hook or a setting `can_break`. A guarantee that
    /// belongs to no family is lost as soon as any hook or setting is in use.
    fn all_but(can_break: Guarantees) -> Guarantees {
        let families = Self::ABOUT_EFFECTS
            | Self::KEEPS_POWERS
            | Self::KEEPS_FLIGHTS
            | Self::KEEPS_QUIET_STEPS
            | Self::ABOUT_ADDED_STEPS
            | Self::ALLOWS_SAFE_CHECKS
            | Self::USUAL_CHECK
            | Self::UNRESTRAINED_CHECKS
            | Self::ABOUT_SETTINGS;
        families - can_break
    }

    /// What some hooks of one kind all give, from what each declares.
    fn of_hooks(
        declared: impl IntoIterator<Item = Guarantees>,
        can_break: Guarantees,
    ) -> Guarantees {
        let given = |declared| Guarantees::all_but(can_break) | declared & can_break;
        declared.into_iter().map(given).fold(Guarantees::all(), Guarantees::intersection)
    }

    /// What is left if a hook or setting is in use for which nothing can be declared.
    fn lost_if(is_in_use: bool, lost: Guarantees) -> Guarantees {
        if is_in_use { Guarantees::all_but(lost) } else { Guarantees::all() }
    }
}

impl Rules {
    /// The guarantees that all hooks and settings give together.
    pub(super) fn common_guarantees(&self) -> Guarantees {
        use Guarantees as G;
        // This names every field, so that a new one does not compile until it is accounted for.
        let Rules {
            effects,
            powers,
            approach,
            restraints,
            capture_restraints,
            extra_steps,
            step_filters,
            special_moves,
            lookaheads,
            preferences,
            check,
            check_filters,
            endings,
            may_start_in_check,
            moves_own_units,
            moves_enemy_units,
            pending_promotions,
            castlings,
            arrival,
            geometry,
            surface,
            promotions,
            kings_are_royal,
            kings_may_be_captured,
            captures_friends,
            // Every shortcut that depends on these reads them, or the position that they have made.
            first_rank_advance: _,
            array: _,
            royal_walks: _,
            pending_effects: _,
            preparations: _,
            on_null_move: _,
            on_turning: _,
            // The effects that read these answer for them.
            cycle: _,
            last_victim: _,
            on_rebirth: _,
            // A model is searched without the shortcuts of fairy chess, and may use them inside.
            model: _,
            // Only an effect reads this, and it can do no more than leave a rebirth out.
            rebirth_test: _,
            // These concern diagrams and notation, and have no say in which moves there are.
            may_lack_kings: _,
            may_have_many_kings: _,
            has_underworld: _,
            floors: _,
            units_in_hand: _,
            compared_traits: _,
            imitators: _,
            spells_out_castling: _,
            has_joint_moves: _,
            caveats: _,
            // These are no rules.
            task: _,
            prunings: _,
            guarantees: _,
            fast_paths: _,
            routes: _,
            installing: _,
            claims: _,
            fields: _,
            origins: _,
            tag_bits_taken: _,
            exemptions_taken: _,
            undecided: _,
        } = self;

        // Every shortcut allows for promotion, which is the one effect that the core installs.
        let effects = effects.iter().filter(|it| !it.is_promotion);
        let returning = effects.clone().filter(|it| !it.gives(G::CAPTURES_GAIN_NOTHING));
        let immobilising = restraints.iter().filter(|it| it.immobilises);
        let changed_steps = G::KEEPS_QUIET_STEPS | G::KEEPS_FLIGHTS;
        let no_king_is_captured = *kings_are_royal
            && !kings_may_be_captured
            && effects.clone().all(|it| it.gives(G::NEVER_REVIVES_A_KING));
        // These guarantees are about legal moves alone, in which such an effect then does nothing.
        let of_effect = |it: &Effect| match it.gives(G::ACTS_ONLY_AGAINST_KINGS) {
            true if no_king_is_captured => {
                it.given() | G::AT_MOST_REMOVES_UNITS | G::EMPTIES_NO_SQUARE
            }
            _ => it.given(),
        };
        let approached =
            G::KEEPS_POWERS - G::MOVES_QUIETLY_BY_OWN_WALK - G::CAPTURES_BY_KNOWN_WALKS;
        let given = [
            G::of_hooks(effects.map(of_effect), G::ABOUT_EFFECTS),
            // Two effects may bring back a unit each.
            G::lost_if(returning.count() > 1, G::AT_MOST_THE_VICTIM_RETURNS),
            G::of_hooks(
                powers.iter().map(|it| it.declared.guarantees),
                G::KEEPS_POWERS | G::KEEPS_FLIGHTS,
            ),
            G::lost_if(approach.is_some(), approached),
            G::of_hooks(immobilising.map(|it| it.declared.guarantees), G::KEEPS_FLIGHTS),
            G::lost_if(!restraints.is_empty() || !check_filters.is_empty(), G::UNRESTRAINED_CHECKS),
            G::lost_if(!capture_restraints.is_empty(), G::UNRESTRAINED_CHECKS),
            G::of_hooks(
                extra_steps.iter().map(|it| it.declared.guarantees),
                changed_steps | G::ADDS_NO_STEPS,
            ),
            G::of_hooks(step_filters.iter().map(|it| it.declared.guarantees), changed_steps),
            G::of_hooks(
                special_moves.iter().map(|it| it.declared.guarantees),
                G::ABOUT_ADDED_STEPS,
            ),
            G::of_hooks(lookaheads.iter().map(|it| it.declared.guarantees), G::ALLOWS_SAFE_CHECKS),
            G::lost_if(!check.is_empty(), G::USUAL_CHECK),
            G::lost_if(!pending_promotions.is_empty(), G::PROMOTES_AT_ONCE),
            G::lost_if(!promotions.are_usual(), G::USUAL_PROMOTION),
            G::lost_if(castlings.is_some(), G::USUAL_CASTLING),
            G::lost_if(!kings_are_royal || *kings_may_be_captured, G::USUAL_KINGS),
            G::lost_if(*captures_friends, G::CAPTURES_ONLY_ENEMIES),
            G::lost_if(
                !moves_own_units || *moves_enemy_units,
                G::MOVES_OWN_UNITS | G::ADDS_NO_STEPS | changed_steps,
            ),
            G::lost_if(*surface != Surface::FLAT, G::FLAT_BOARD),
            G::lost_if(arrival.is_some(), G::ENDS_AT_THE_DIAGRAM),
            // The shortcuts for moves read the following by themselves. A preference that is not
            // strict leaves a move wherever there is one, and so changes no mate.
            G::lost_if(!endings.are_usual() || *may_start_in_check, G::USUAL_MATES),
            G::lost_if(*geometry != BySide([[SquareSet::ALL; 64]; 2]), G::USUAL_MATES),
            G::lost_if(preferences.0.iter().flatten().any(|it| it.is_strict), G::USUAL_MATES),
        ];
        given.into_iter().fold(G::all(), G::intersection)
    }

    /// Whether the rules in use give all of these guarantees.
    #[inline(always)]
    pub(crate) fn guarantee(&self, needed: Guarantees) -> bool {
        self.guarantees.contains(needed)
    }
}
