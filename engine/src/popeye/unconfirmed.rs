//! The pairs of rules that Popeye 4.104 refuses, or plays differently. Galley solves them by its
//! own order of effects, which no other program confirms, and says so in a note.

use Row::{AnyTwo, AnyTwoForOneSide, Between};

use crate::board::{Colour, Diagram, Kind, Traits, Unit};
use crate::catalogue::{Attribute, Conditions, Stated};

/// English keywords of conditions, options or attributes, or names from [`UNITS`], with commas
/// between them.
type List = &'static str;

#[derive(Clone, Copy)]
enum Row {
    /// Each name of the first list with each of the second.
    Between(List, List),
    AnyTwo(List),
    /// Any two conditions, unless one binds only White and the other only Black.
    AnyTwoForOneSide(List),
}

type UnitTest = fn(Unit) -> bool;

const UNITS: [(&str, UnitTest); 5] = [
    ("neutral units", |it| it.colour == Colour::Neutral),
    ("fairy pieces", |it| it.kind.orthodox().is_none()),
    ("reverse pawns", |it| it.kind == Kind::coded("PP")),
    ("royal units other than kings", |it| it.is_royal() && !it.kind.is_king()),
    ("units without an attribute", |it| it.traits - Traits::ROYAL == Traits::NONE),
];

const MOVES_FROM_ELSEWHERE: List = "AntiMarsCirce, MarsCirce, PhantomChess, PlusChess";
const BORROWING_KINGS: List =
    "ReflectiveKings, SuperTransmutingKing, TransmutedKings, VaultingKings";
const BORROWING_BY_PLACE: List =
    "AnnanChess, BackToBack, CheekToCheek, FaceToFace, NannaChess, PointReflection";
const OTHER_BORROWING: List = "Bolero, PowerTransfer, TransmissionMenace";
const CONTACT: List = "AntiKoeko, ContactGridChess, KoeKo, NewKoeko";
const EINSTEINS: List = "AntiEinsteinChess, EinsteinChess, ReversalEinsteinChess";
const PARALYSIS: List = "EiffelChess, Isardam, Madrasi, PartialParalysis";
const ENEMY_MOVES: List = "AllInChess, HalfInChess, MainlyInChess";
const SUPPORT: List = "AntiGuards, Lortap, Patrouille, ProvocationChess, SuperGuards";
const TIES: List = "Heffalumps, Woozles";
const RECOLOURING_BY_CHECK: List = "#C, Anda, Masand, MasandGeneralised";
/// Popeye knows the moves that these add when it lists moves, and not when it tests an observation.
const UNOBSERVED_MOVES: List = "DangerCirce, Make&TakeChess, PowerTransfer, TransmissionMenace";
/// Under these, Popeye tests for check by playing the capture of the king.
const PLAYED_CHECKS: List = "AntiCirce, AntiKoeko, Assassin, ContactGridChess, GenevaChess, ImmunChess, \
    Isardam, KoeKo, Leffie, Make&TakeChess, NewKoeko, PADChess, SingleBox";
const PREFERENCES: List = "AlphabeticChess, AntiSynchronMover, BlackChecks, DuellistChess, \
    FollowMyLeader, ForcedSquare, LosingChess, MaxDister, Maximummer, MinDister, Minimummer, \
    MustCapture, SuperTransmutingKing, SynchronMover";

const REFUSED: &[Row] = &[
    AnyTwo(BORROWING_BY_PLACE),
    AnyTwo(PARALYSIS),
    AnyTwo("BichromChess, MonochromChess"),
    AnyTwo("Football, NorskSjakk, ProteanChess, RelegationChess, TransmutedKings, VaultingKings"),
    AnyTwo("Influencer, KobulKings, SingleBox, SnekChess, SnekCircleChess"),
    AnyTwoForOneSide(PREFERENCES),
    Between(BORROWING_BY_PLACE, "Magic, Masand"),
    Between(CONTACT, "AntiCirce, Cage, Imitator, Super"),
    Between(EINSTEINS, "CavalierMajeur, fairy pieces"),
    Between(MOVES_FROM_ELSEWHERE, BORROWING_KINGS),
    Between(MOVES_FROM_ELSEWHERE, "Bicolores, PhantomChess, PlusChess"),
    Between(PARALYSIS, "Imitator, Paralysing"),
    Between("AntiCirce", "Couscous, GenevaChess, Kamikaze, SingleBox"),
    Between("Bolero", "Magic, Masand"),
    Between("BrunnerChess, Isardam", "VogtlaenderChess"),
    Between("Chameleon", "ChameleonChess, LineChameleonChess"),
    Between(
        "ExtinctionChess, LosingChess, RoyalDynasty",
        "OscillatingKings, RoyalSquare, SwappingKings",
    ),
    Between("GhostChess, HauntedChess", "AntiCirce, Circe, HaanerChess, Kamikaze"),
    Between("HaanerChess", "ExchangeCastling, Kamikaze"),
    Between(
        "Imitator",
        "AnnanChess, ChineseChess, EdgeMover, GenevaChess, GridChess, HaanerChess, ImmunChess, \
         Jigger, Leffie, NannaChess, PointReflection",
    ),
    Between("Leffie", "Paralysing"),
    Between("Make&TakeChess", BORROWING_KINGS),
    Between("RepublicanChess", "ExtinctionChess, LosingChess, Masand"),
    Between("SeriesCapture", PREFERENCES),
    Between("SeriesCapture", "BackHome, ContactGridChess"),
    Between("SingleBox", "CavalierMajeur, fairy pieces"),
    Between("Take&MakeChess", "AntiCirce, NoCapture, Sentinelles"),
    Between("neutral units", "Bicolores, Hypervolage, MagicSquares, Masand, RoyalDynasty"),
    Between("royal units other than kings", "ReflectiveKings, TransmutedKings, VaultingKings"),
];

/// `docs/popeye-differences.md` describes these.
const PLAYED_DIFFERENTLY: &[Row] = &[
    AnyTwo(CONTACT),
    AnyTwo(TIES),
    AnyTwo(OTHER_BORROWING),
    Between(BORROWING_BY_PLACE, OTHER_BORROWING),
    Between(
        BORROWING_BY_PLACE,
        "Bicaptures, Heffalumps, MarsCirce, MessignyChess, Pepo, PhantomChess, PlusChess, \
         Woozles",
    ),
    Between(
        OTHER_BORROWING,
        "Bicaptures, Heffalumps, MarsCirce, MessignyChess, Pepo, PhantomChess, PlusChess, \
         Woozles",
    ),
    Between(
        BORROWING_KINGS,
        "Bicaptures, DangerCirce, ForcedSquare, MessignyChess, MultiCaptures, \
         Pepo",
    ),
    Between(CONTACT, "AliceChess"),
    Between(ENEMY_MOVES, PREFERENCES),
    Between(ENEMY_MOVES, SUPPORT),
    Between(ENEMY_MOVES, TIES),
    Between(ENEMY_MOVES, EINSTEINS),
    Between(ENEMY_MOVES, MOVES_FROM_ELSEWHERE),
    Between(
        ENEMY_MOVES,
        "AliceChess, AndernachChess, AntiAndernachChess, AntiCirce, BackHome, Bicaptures, \
         Breton, BrunnerChess, CastlingChess, ChameleonPursuit, Circe, ContactGridChess, \
         DarkSide, ExchangeCastling, GenevaChess, ImmunChess, Influencer, Isardam, \
         KobulKings, KoeKo, LostPieces, MessignyChess, NannaChess, OWU, PADChess, \
         PointReflection, RelegationChess, RoleExchange, SnekChess, SnekCircleChess, \
         SuperTransmutingKing, Take&MakeChess, Tibet, TraitorChess, Volage",
    ),
    Between(MOVES_FROM_ELSEWHERE, SUPPORT),
    Between(
        MOVES_FROM_ELSEWHERE,
        "AliceChess, BGL, Bicaptures, CastlingChess, ImmunChess, Make&TakeChess, RoleExchange",
    ),
    Between(
        PLAYED_CHECKS,
        "Bicolores, BlackChecks, Breton, MultiCaptures, NoPromotion, NorskSjakk, Pepo, RoyalSquare",
    ),
    Between(
        RECOLOURING_BY_CHECK,
        "ActuatedRevolvingBoard, AliceChess, FuddledMen, OscillatingKings, PhantomChess, \
         PlusChess, RoleExchange, SwappingKings",
    ),
    Between(SUPPORT, "AliceChess, Bicolores, Pepo, RoyalSquare, SeriesCapture"),
    Between(TIES, "AliceChess, MarsCirce, PhantomChess, PlusChess, RoyalSquare, SeriesCapture"),
    Between(UNOBSERVED_MOVES, RECOLOURING_BY_CHECK),
    Between(UNOBSERVED_MOVES, "Bicolores, ExtinctionChess, Pepo"),
    Between("#C", "Anda, BackHome, SuperTransmutingKing"),
    Between("ActuatedRevolvingBoard", "Circe, LostPieces, OscillatingKings, SwappingKings"),
    Between("ActuatedRevolvingCentre", "SeriesCapture"),
    Between("AliceChess", PREFERENCES),
    Between(
        "AliceChess",
        "AntiCirce, Cage, DangerCirce, GenevaChess, HaanerChess, ImmunChess, Isardam, Leffie, \
         PointReflection, TransmissionMenace, Volage",
    ),
    Between("AMU", "NannaChess"),
    Between("Anda", "SuperTransmutingKing"),
    Between("AntiCirce", "Imitator, PointReflection, SeriesCapture"),
    Between("AntiKoeko", "MessignyChess, RoleExchange"),
    Between("AntiMarsCirce", "AntiCirce, BackHome, MessignyChess, SingleBox"),
    Between("BackHome", "RoleExchange, Take&MakeChess"),
    Between("Bicolores", "EdgeMover, FuddledMen"),
    Between("BlackChecks", "FollowMyLeader"),
    Between("Bolero", "LostPieces, PartialParalysis"),
    Between(
        "Breton",
        "FrankfurtChess, HalfNeutral, RelegationChess, RexInclusive, Volage, royal units \
         other than kings",
    ),
    Between(
        "BrunnerChess",
        "Imitator, MarsCirce, PointReflection, RoleExchange, RoyalDynasty, UltraSchachZwang",
    ),
    Between(
        "Cage",
        "BackHome, BlackChecks, ChecklessChess, ForcedSquare, PointReflection, RoleExchange, Volage",
    ),
    Between("CASTChess", "ArgentinianChess, SuperTransmutingKing"),
    Between("CentralChess", "Anda, LosingChess, Pepo"),
    Between("CheekToCheek", "BrunnerChess, EinsteinChess, NorskSjakk, ProteanChess"),
    Between("DangerCirce", "AntiGuards, SuperGuards"),
    Between("DarkSide, Tibet", "AntiCirce"),
    Between("Diametral", "April"),
    Between("EdgeMover", "AntiGuards, ProvocationChess, SuperGuards"),
    Between("ExchangeCastling", "NewKoeko, NorskSjakk"),
    Between("ExtinctionChess", "BrunnerChess, Pepo"),
    Between("FuddledMen", "UltraSchachZwang, neutral units"),
    Between("GlasgowChess", "Diametral, Mirror, reverse pawns"),
    Between("Imitator", "ActuatedRevolvingBoard, MarsCirce, PhantomChess, Take&MakeChess"),
    Between("Influencer", "ExtinctionChess"),
    Between("KobulKings", "AliceChess, Anda, Volage"),
    Between(
        "LostPieces",
        "Anda, CastlingChess, Disparate, Influencer, Madrasi, OscillatingKings, RoleExchange, \
         SeriesCapture, SwappingKings, neutral units",
    ),
    Between(
        "MarsCirce, PhantomChess, PlusChess",
        "Assassin, FunctionaryChess, PartialParalysis, Pepo",
    ),
    Between("Masand, MasandGeneralised", "HaanerChess, Hole, Leffie, MessignyChess"),
    Between("MaxDister", "MinDister"),
    Between("MaxDister, MinDister", "ExchangeCastling"),
    Between("MessignyChess", "AntiAndernachChess, AntiSynchronMover, GlasgowChess"),
    Between("NoPromotion, PromSquares", "Circe"),
    Between("NorskSjakk", "FrankfurtChess"),
    Between("NewKoeko", "MessignyChess, PADChess"),
    Between("PlusChess", "AntiCirce, GridChess, Madrasi"),
    Between("PointReflection", "Madrasi"),
    Between("Protean", "Breton, Kamikaze, Sentinelles, units without an attribute"),
    Between("Rokagogo", "CastlingChess, Imitator, Influencer"),
    Between("SeriesCapture", EINSTEINS),
    Between(
        "SeriesCapture",
        "Assassin, BrunnerChess, ContraParrain, EdgeMover, ExchangeCastling, FrankfurtChess, \
         GridChess, Imitator, MessignyChess, MultiCaptures, NorskSjakk, Parrain",
    ),
    Between("SingleBox", "MarsCirce"),
    Between("SnekChess", "fairy pieces"),
    Between("SuperTransmutingKing", "Volage"),
    Between("Take&Make", "Diametral, Disparate, ExtinctionChess, PhantomChess, RoleExchange"),
    Between("Take&MakeChess", "Isardam, KoeKo, NewKoeko"),
    Between("TransmissionMenace", "ImmunChess, Rank"),
    Between(BORROWING_KINGS, "BackHome"),
    Between("Wormholes", "ImmunChess"),
];

fn names(list: List) -> impl Iterator<Item = &'static str> + Clone {
    list.split(", ")
}

impl Row {
    fn pairs(self) -> impl Iterator<Item = [&'static str; 2]> {
        let (first, second) = match self {
            Between(first, second) => (first, second),
            AnyTwo(list) | AnyTwoForOneSide(list) => (list, list),
        };
        let pairs = names(first).flat_map(move |one| names(second).map(move |other| [one, other]));
        pairs.filter(|[one, other]| one != other)
    }
}

impl Conditions {
    pub(crate) fn unconfirmed_pairs(&self, diagram: &Diagram) -> Vec<[&'static str; 2]> {
        let conditions = self.as_list();
        let mut present: Vec<_> = conditions.iter().map(|it| it.entry.names[0]).collect();
        present.extend(conditions.iter().flat_map(|it| &it.options).map(|it| it.0));
        for (_, unit) in diagram.units() {
            present.extend(UNITS.iter().filter(|(_, fits)| fits(unit)).map(|it| it.0));
            present.extend(Attribute::among(unit.traits).map(|it| it.names[0]));
        }
        let bind_one_side = |pair: &[&str; 2]| {
            ["White", "Black"].into_iter().any(|other_side| {
                let binds = |it: &&Stated| !it.names_option(other_side);
                let binding = conditions.iter().filter(binds).map(|it| it.entry.names[0]);
                pair.iter().all(|name| binding.clone().any(|it| it == *name))
            })
        };
        let mut found = vec![];
        for &row in REFUSED.iter().chain(PLAYED_DIFFERENTLY) {
            for pair @ [one, other] in row.pairs() {
                let applies = match row {
                    AnyTwoForOneSide(_) => bind_one_side(&pair),
                    _ => present.contains(&one) && present.contains(&other),
                };
                if applies && !found.contains(&pair) && !found.contains(&[other, one]) {
                    found.push(pair);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::CATALOGUE;

    #[test]
    fn every_name_in_the_tables_exists() {
        let mut known: Vec<_> = CATALOGUE.iter().map(|it| it.names[0]).collect();
        known.extend(CATALOGUE.iter().flat_map(|it| it.words()).map(|it| it.names[0]));
        known.extend(Attribute::all().map(|(it, _)| it.names[0]));
        known.extend(UNITS.map(|it| it.0));
        let rows = REFUSED.iter().chain(PLAYED_DIFFERENTLY);
        let names = rows.flat_map(|row| row.pairs()).flatten();
        let unknown: Vec<_> = names.filter(|name| !known.contains(name)).collect();
        assert!(unknown.is_empty(), "{unknown:?}");
    }
}
