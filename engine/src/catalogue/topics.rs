//! The topics by which conditions find out whether they clash.
//!
//! An entry lists in `concerns` what its rule has to do with, and another condition refuses it with
//! `rules.exclude(topic, ..)`. An entry lists in `suits` the unusual boards and games for which its
//! rule is defined, and any other is refused.

use crate::rules::fairy::Topic;

// An entry or an option may concern these.

/// The rule says where a victim is reborn.
pub(super) const REBIRTH_OF_VICTIMS: Topic = Topic("rebirth of victims");
/// The rule brings back a kamikaze unit, which then does not just vanish.
pub(super) const REBIRTH_OF_KAMIKAZES: Topic = Topic("rebirth of kamikazes");
/// The rule keeps a victim below the board.
pub(super) const GHOSTS: Topic = Topic("ghosts");
/// The rule speaks of knights by name.
pub(super) const KNIGHTS: Topic = Topic("knights");
/// The rule has a say in what a pawn becomes.
pub(super) const WHAT_PAWNS_BECOME: Topic = Topic("what pawns become");
/// The rule says how or when kings castle.
pub(super) const CASTLING: Topic = Topic("castling");
/// The rule has moves that are more, or other, than one step of one unit.
pub(super) const COMPOUND_MOVES: Topic = Topic("compound moves");
/// The rule says something about each half move by its number.
pub(super) const COUNTED_MOVES: Topic = Topic("counted moves");
/// The option measures a move in files and ranks.
pub(super) const VECTORS: Topic = Topic("vectors");

// An entry may suit these.

/// The rule neither measures a move nor asks what is next to a unit, so edges may be joined.
pub(super) const CYLINDERS: Topic = Topic("cylinders");
/// The rule refers neither to the game array nor to the edges of the usual board.
pub(super) const SMALL_BOARDS: Topic = Topic("small boards");
/// The rule leaves the play orthodox, as the reasoning about invisible units assumes.
pub(super) const INVISIBLE_UNITS: Topic = Topic("invisible units");
