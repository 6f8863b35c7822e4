//! Every walk, with Popeye's codes for it in English, German and French.

use super::pattern::Gait::{self, Free, Hop, Locust};
use super::pattern::Limit::{AsPawn, AsReversePawn, Down, EdgeOnce, FromFarHalf, FromFiles, Up};
use super::pattern::Lines::{self, Blockable, Nonstop, Queen, QueenNonstop};
use super::pattern::Pattern::{
    self, Advance, Along, Angle, Bounce, Capture, DoubleHop, MarinePawnCapture, PawnCapture,
    PushOff, Quiet, Where,
};
use super::pattern::Track::{
    Cardinal, Cat, Directed, Mao, Moa, Reflecting, Rose, Straight, Zigzag,
};
use super::pattern::Turn::{By, Slight};
use super::pattern::{Equi, FAR, Leaps, Radial, Roam};
use crate::board::Names;

pub(super) struct Walk {
    pub(super) codes: Names,
    pub(super) name: &'static str,
    pub(super) patterns: &'static [Pattern],
    pub(super) class: Class,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    King,
    Pawn,
    SuperPawn,
    ReversePawn,
    Other,
}

const fn walk(codes: Names, name: &'static str, patterns: &'static [Pattern]) -> Walk {
    Walk { codes, name, patterns, class: Class::Other }
}

impl Walk {
    const fn of(self, class: Class) -> Walk {
        Walk { class, ..self }
    }
}

const ROOK: Leaps = &[(0, 1)];
const BISHOP: Leaps = &[(1, 1)];
const QUEEN: Leaps = &[(0, 1), (1, 1)];
const KNIGHT: Leaps = &[(1, 2)];
const CAMEL: Leaps = &[(1, 3)];
const ZEBRA: Leaps = &[(2, 3)];
const GNU: Leaps = &[(1, 2), (1, 3)];
const AHEAD: Leaps = &[(0, 1)];
const ASLANT: Leaps = &[(-1, 1), (1, 1)];

const RIDE: Gait = Free(FAR);
const LION: Gait = Hop { hurdles: 1, approach: FAR, beyond: (1, FAR) };
const CLOSE_HOP: Gait = Hop { hurdles: 1, approach: 1, beyond: (1, 1) };

const ADVANCE: Pattern = Advance(AHEAD);
const PAWN_CAPTURE: Pattern = Where(AsPawn, &PawnCapture(ASLANT));

const fn leap(leaps: Leaps) -> Pattern {
    Along(Straight(leaps), Free(1))
}

const fn ride(leaps: Leaps) -> Pattern {
    Along(Straight(leaps), RIDE)
}

const fn hop(leaps: Leaps) -> Pattern {
    Along(Straight(leaps), Gait::GRASSHOPPER)
}

const fn lion(leaps: Leaps) -> Pattern {
    Along(Straight(leaps), LION)
}

const fn locust(leaps: Leaps, approach: usize) -> Pattern {
    Along(Straight(leaps), Locust(approach))
}

const fn over(hurdles: usize, approach: usize, beyond: (usize, usize)) -> Pattern {
    Along(Straight(QUEEN), Hop { hurdles, approach, beyond })
}

const fn zigzag(leaps: Leaps, sums: Leaps) -> Pattern {
    Along(Zigzag(leaps, sums), RIDE)
}

const fn equi(equi: Equi, lines: Lines) -> Pattern {
    Pattern::Equi(equi, lines)
}

const fn radial(radial: Radial, lines: Lines) -> Pattern {
    Pattern::Radial(radial, lines)
}

#[rustfmt::skip]
pub(super) const WALKS: &[Walk] = &[
    // Orthodox, in the order of `Piece`
    walk(["K", "K", "R"], "king", &[leap(QUEEN)]).of(Class::King),
    walk(["Q", "D", "D"], "queen", &[ride(QUEEN)]),
    walk(["R", "T", "T"], "rook", &[ride(ROOK)]),
    walk(["B", "L", "F"], "bishop", &[ride(BISHOP)]),
    walk(["S", "S", "C"], "knight", &[leap(KNIGHT)]),
    walk(["P", "B", "P"], "pawn", &[ADVANCE, PAWN_CAPTURE]).of(Class::Pawn),
    // Leapers
    walk(["EK", "EK", "RE"], "erlking", &[leap(QUEEN)]),
    walk(["WE", "WE", "VI"], "wazir", &[leap(ROOK)]),
    walk(["FE", "FE", "FE"], "fers", &[leap(BISHOP)]),
    walk(["DA", "DA", "DA"], "dabbaba", &[leap(&[(0, 2)])]),
    walk(["AL", "AL", "AL"], "alfil", &[leap(&[(2, 2)])]),
    walk(["CA", "CA", "CH"], "camel", &[leap(CAMEL)]),
    walk(["Z", "Z", "Z"], "zebra", &[leap(ZEBRA)]),
    walk(["GI", "GI", "GI"], "giraffe", &[leap(&[(1, 4)])]),
    walk(["AN", "AN", "AN"], "antelope", &[leap(&[(3, 4)])]),
    walk(["15", "15", "15"], "1,5-leaper", &[leap(&[(1, 5)])]),
    walk(["16", "16", "16"], "1,6-leaper", &[leap(&[(1, 6)])]),
    walk(["24", "24", "24"], "2,4-leaper", &[leap(&[(2, 4)])]),
    walk(["25", "25", "25"], "2,5-leaper", &[leap(&[(2, 5)])]),
    walk(["35", "35", "35"], "3,5-leaper", &[leap(&[(3, 5)])]),
    walk(["36", "36", "36"], "3,6-leaper", &[leap(&[(3, 6)])]),
    walk(["37", "37", "37"], "3,7-leaper", &[leap(&[(3, 7)])]),
    walk(["BU", "BU", "BU"], "root-25 leaper", &[leap(&[(0, 5), (3, 4)])]),
    walk(["RF", "WF", "CC"], "root-50 leaper", &[leap(&[(1, 7), (5, 5)])]),
    walk(["GN", "GN", "G"], "gnu", &[leap(GNU)]),
    walk(["OK", "OK", "OK"], "okapi", &[leap(&[(1, 2), (2, 3)])]),
    walk(["BI", "BI", "BI"], "bison", &[leap(&[(1, 3), (2, 3)])]),
    walk(["ZE", "ZE", "ZE"], "zebu", &[leap(&[(1, 3), (1, 4)])]),
    walk(["SQ", "EI", "EC"], "squirrel", &[leap(&[(0, 2), (1, 2), (2, 2)])]),
    // Riders
    walk(["N", "N", "N"], "nightrider", &[ride(KNIGHT)]),
    walk(["CR", "CR", "CN"], "camelrider", &[ride(CAMEL)]),
    walk(["ZR", "ZR", "ZN"], "zebrarider", &[ride(ZEBRA)]),
    walk(["GR", "GR", "GN"], "gnurider", &[ride(GNU)]),
    walk(["WR", "WR", "VS"], "wazirrider", &[ride(ROOK)]),
    walk(["FR", "FR", "FS"], "fersrider", &[ride(BISHOP)]),
    walk(["AM", "AM", "AM"], "amazon", &[ride(QUEEN), leap(KNIGHT)]),
    walk(["EM", "KN", "IM"], "empress", &[ride(ROOK), leap(KNIGHT)]),
    walk(["PR", "PR", "PR"], "princess", &[ride(BISHOP), leap(KNIGHT)]),
    walk(["WA", "WA", "V"], "waran", &[ride(ROOK), ride(KNIGHT)]),
    walk(["ET", "ET", "EL"], "elephant", &[ride(QUEEN), ride(KNIGHT)]),
    walk(["EH", "RD", "EH"], "edgehog", &[Where(EdgeOnce, &ride(QUEEN))]),
    walk(["RR", "TJ", "TC"], "rook/bishop hunter", &[
        Where(Up, &ride(ROOK)), Where(Down, &ride(BISHOP)),
    ]),
    walk(["BR", "LJ", "FC"], "bishop/rook hunter", &[
        Where(Up, &ride(BISHOP)), Where(Down, &ride(ROOK)),
    ]),
    walk(["QQ", "OD", "QQ"], "querquisite", &[
        Where(FromFiles("adh"), &ride(ROOK)), Where(FromFiles("cdf"), &ride(BISHOP)),
        Where(FromFiles("bg"), &leap(KNIGHT)), Where(FromFiles("e"), &leap(QUEEN)),
    ]),
    // Bent paths
    walk(["MA", "MA", "MA"], "mao", &[Along(Mao, Free(1))]),
    walk(["MO", "MO", "MO"], "moa", &[Along(Moa, Free(1))]),
    walk(["AO", "AO", "AO"], "maorider", &[Along(Mao, RIDE)]),
    walk(["OA", "OA", "OA"], "moarider", &[Along(Moa, RIDE)]),
    walk(["RO", "RO", "RO"], "rose", &[Along(Rose, RIDE)]),
    walk(["CT", "CT", "CT"], "Trojan horse (CAT)", &[Along(Cat, RIDE)]),
    walk(["AR", "ER", "AR"], "archbishop", &[Along(Reflecting(1), RIDE)]),
    walk(["RB", "RL", "FR"], "reflecting bishop", &[Along(Reflecting(4), RIDE)]),
    walk(["C", "KL", "CA"], "cardinal", &[Along(Cardinal, RIDE)]),
    walk(["SS", "SS", "CS"], "spiral knight", &[zigzag(KNIGHT, &[(0, 2), (0, 4)])]),
    walk(["DS", "DS", "CD"], "diagonal spiral knight", &[zigzag(KNIGHT, &[(1, 1), (3, 3)])]),
    walk(["S1", "S1", "N1"], "1,1-zigzag nightrider", &[zigzag(KNIGHT, &[(1, 1)])]),
    walk(["S2", "S2", "N2"], "2,0-zigzag nightrider", &[zigzag(KNIGHT, &[(0, 2)])]),
    walk(["S3", "S3", "N3"], "3,3-zigzag nightrider", &[zigzag(KNIGHT, &[(3, 3)])]),
    walk(["S4", "S4", "N4"], "4,0-zigzag nightrider", &[zigzag(KNIGHT, &[(0, 4)])]),
    walk(["QN", "QN", "QN"], "quintessence", &[zigzag(KNIGHT, &[(1, 3)])]),
    walk(["BT", "PF", "BT"], "boyscout", &[zigzag(BISHOP, &[(0, 2)])]),
    walk(["GT", "PN", "GT"], "girlscout", &[zigzag(ROOK, &[(1, 1)])]),
    walk(["UU", "UU", "UU"], "ubiubi", &[
        Pattern::Roam(Roam { rides: false, turns_on_edge_only: false, most_legs: FAR }),
    ]),
    walk(["BK", "RS", "CR"], "bouncy knight", &[
        Pattern::Roam(Roam { rides: false, turns_on_edge_only: true, most_legs: 3 }),
    ]),
    walk(["BN", "NR", "NR"], "bouncy nightrider", &[
        Pattern::Roam(Roam { rides: true, turns_on_edge_only: true, most_legs: FAR }),
    ]),
    // Hoppers
    walk(["G", "G", "S"], "grasshopper", &[hop(QUEEN)]),
    walk(["RH", "TH", "ST"], "rook hopper", &[hop(ROOK)]),
    walk(["BH", "LH", "SF"], "bishop hopper", &[hop(BISHOP)]),
    walk(["NH", "NH", "SN"], "nightrider hopper", &[hop(KNIGHT)]),
    walk(["CH", "CH", "SC"], "camelrider hopper", &[hop(CAMEL)]),
    walk(["ZH", "ZH", "SZ"], "zebrarider hopper", &[hop(ZEBRA)]),
    walk(["GH", "GH", "SG"], "gnurider hopper", &[hop(GNU)]),
    walk(["KH", "KH", "SR"], "king hopper", &[Along(Straight(QUEEN), CLOSE_HOP)]),
    walk(["KP", "SH", "SV"], "knight hopper", &[Along(Straight(KNIGHT), CLOSE_HOP)]),
    walk(["AH", "AH", "AS"], "mao hopper", &[Along(Mao, CLOSE_HOP)]),
    walk(["OH", "OH", "OS"], "moa hopper", &[Along(Moa, CLOSE_HOP)]),
    walk(["RP", "RH", "RS"], "rose hopper", &[Along(Rose, Gait::GRASSHOPPER)]),
    walk(["G2", "G2", "S2"], "grasshopper-2", &[over(1, FAR, (2, 2))]),
    walk(["G3", "G3", "S3"], "grasshopper-3", &[over(1, FAR, (3, 3))]),
    walk(["CG", "KG", "SA"], "contra-grasshopper", &[over(1, 1, (1, FAR))]),
    walk(["KA", "KA", "KA"], "kangaroo", &[over(2, FAR, (1, 1))]),
    walk(["DO", "DE", "DN"], "dolphin", &[over(2, FAR, (1, 1)), hop(QUEEN)]),
    walk(["SO", "SO", "SO"], "scorpion", &[leap(QUEEN), hop(QUEEN)]),
    walk(["ST", "ST", "EP"], "sting", &[leap(QUEEN), hop(QUEEN)]).of(Class::King),
    walk(["GL", "GL", "GL"], "gral", &[leap(&[(2, 2)]), hop(ROOK)]),
    walk(["DG", "DG", "DS"], "double grasshopper", &[DoubleHop(QUEEN)]),
    walk(["DK", "DT", "DT"], "double rook hopper", &[DoubleHop(ROOK)]),
    walk(["DB", "DL", "DF"], "double bishop hopper", &[DoubleHop(BISHOP)]),
    // Lions
    walk(["LI", "LI", "LI"], "lion", &[lion(QUEEN)]),
    walk(["RL", "TL", "TL"], "rook lion", &[lion(ROOK)]),
    walk(["BL", "LL", "FL"], "bishop lion", &[lion(BISHOP)]),
    walk(["NL", "NL", "NL"], "nightrider lion", &[lion(KNIGHT)]),
    walk(["ML", "ML", "ML"], "maorider lion", &[Along(Mao, LION)]),
    walk(["MM", "MM", "MM"], "moarider lion", &[Along(Moa, LION)]),
    walk(["RN", "RN", "RL"], "rose lion", &[Along(Rose, LION)]),
    walk(["KL", "LK", "KL"], "kangaroo lion", &[over(2, FAR, (1, FAR))]),
    walk(["RT", "HE", "LA"], "rabbit", &[over(2, FAR, (1, FAR))]),
    walk(["BO", "BO", "BO"], "bob", &[over(4, FAR, (1, FAR))]),
    // Hoppers that turn
    walk(["M", "EL", "E"], "moose", &[Angle(QUEEN, By(1))]),
    walk(["RM", "TC", "ET"], "rook moose", &[Angle(ROOK, By(1))]),
    walk(["BM", "LC", "EF"], "bishop moose", &[Angle(BISHOP, By(1))]),
    walk(["EA", "AD", "AI"], "eagle", &[Angle(QUEEN, By(2))]),
    walk(["RE", "TA", "AT"], "rook eagle", &[Angle(ROOK, By(2))]),
    walk(["BE", "LA", "AF"], "bishop eagle", &[Angle(BISHOP, By(2))]),
    walk(["SW", "SP", "M"], "sparrow", &[Angle(QUEEN, By(3))]),
    walk(["RW", "TS", "MT"], "rook sparrow", &[Angle(ROOK, By(3))]),
    walk(["BW", "LS", "MF"], "bishop sparrow", &[Angle(BISHOP, By(3))]),
    walk(["HA", "HA", "HA"], "hamster", &[Angle(QUEEN, By(4))]),
    walk(["SC", "SR", "SS"], "scarabeus", &[Angle(QUEEN, Slight)]),
    walk(["MG", "MG", "MG"], "marguerite", &[
        hop(QUEEN), Angle(QUEEN, By(1)), Angle(QUEEN, By(2)), Angle(QUEEN, By(3)),
        Angle(QUEEN, By(4)),
    ]),
    // Walks that measure the distance to a hurdle
    walk(["EQ", "EQ", "EA"], "equihopper", &[equi(Equi::Hopper, Blockable)]),
    walk(["NE", "NE", "EQ"], "nonstop equihopper", &[equi(Equi::Hopper, Nonstop)]),
    walk(["OR", "OR", "OR"], "orix", &[equi(Equi::Hopper, Queen)]),
    walk(["NO", "NO", "NO"], "nonstop orix", &[equi(Equi::Hopper, QueenNonstop)]),
    walk(["QE", "QE", "QA"], "equistopper", &[equi(Equi::Stopper, Blockable)]),
    walk(["QF", "QF", "QF"], "nonstop equistopper", &[equi(Equi::Stopper, Nonstop)]),
    walk(["EE", "AE", "AE"], "eagle equihopper", &[equi(Equi::Eagle, Blockable)]),
    walk(["EN", "AQ", "AQ"], "eagle nonstop equihopper", &[equi(Equi::Eagle, Nonstop)]),
    walk(["B1", "B1", "B1"], "bouncer", &[Bounce(QUEEN)]),
    walk(["B2", "B2", "B2"], "rook bouncer", &[Bounce(ROOK)]),
    walk(["B3", "B3", "B3"], "bishop bouncer", &[Bounce(BISHOP)]),
    walk(["HC", "HK", "HC"], "contra-hamster", &[PushOff(QUEEN)]),
    walk(["RK", "RP", "CL"], "radial knight", &[radial(Radial::Knight, Nonstop)]),
    walk(["TH", "UH", "SB"], "treehopper", &[radial(Radial::Tree, QueenNonstop)]),
    walk(["GE", "GU", "SM"], "greater treehopper", &[radial(Radial::Tree, Nonstop)]),
    walk(["LH", "BH", "SE"], "leafhopper", &[radial(Radial::Leaf, QueenNonstop)]),
    walk(["GF", "GB", "SU"], "greater leafhopper", &[radial(Radial::Leaf, Nonstop)]),
    // Chinese and Argentinian pieces
    walk(["LE", "LE", "LE"], "leo", &[Quiet(&ride(QUEEN)), Capture(&lion(QUEEN))]),
    walk(["PA", "PA", "PA"], "pao", &[Quiet(&ride(ROOK)), Capture(&lion(ROOK))]),
    walk(["VA", "VA", "VA"], "vao", &[Quiet(&ride(BISHOP)), Capture(&lion(BISHOP))]),
    walk(["NA", "NA", "NA"], "nao", &[Quiet(&ride(KNIGHT)), Capture(&lion(KNIGHT))]),
    walk(["RA", "RA", "RA"], "rao", &[
        Quiet(&Along(Rose, RIDE)), Capture(&Along(Rose, LION)),
    ]),
    walk(["KO", "KO", "KO"], "kao", &[
        Quiet(&leap(KNIGHT)), Capture(&Along(Straight(KNIGHT), CLOSE_HOP)),
    ]),
    walk(["CP", "CB", "PC"], "Chinese pawn", &[
        Along(Directed(AHEAD), Free(1)), Where(FromFarHalf, &Along(Directed(&[(-1, 0),
        (1, 0)]), Free(1))),
    ]),
    walk(["SE", "SE", "DG"], "senora", &[Quiet(&lion(QUEEN)), Capture(&ride(QUEEN))]),
    walk(["FA", "FA", "FA"], "faro", &[Quiet(&lion(ROOK)), Capture(&ride(ROOK))]),
    walk(["LO", "LO", "LO"], "loco", &[Quiet(&lion(BISHOP)), Capture(&ride(BISHOP))]),
    walk(["SA", "SA", "SL"], "saltador", &[
        Quiet(&Along(Mao, CLOSE_HOP)), Quiet(&Along(Moa, CLOSE_HOP)),
        Capture(&Along(Mao, Free(1))), Capture(&Along(Moa, Free(1))),
    ]),
    // Locusts and marine pieces
    walk(["L", "H", "L"], "locust", &[locust(QUEEN, FAR)]),
    walk(["LR", "HT", "LT"], "rook locust", &[locust(ROOK, FAR)]),
    walk(["LB", "HL", "LF"], "bishop locust", &[locust(BISHOP, FAR)]),
    walk(["LN", "HN", "LN"], "nightrider locust", &[locust(KNIGHT, FAR)]),
    walk(["LS", "LR", "LR"], "rose locust", &[Along(Rose, Locust(FAR))]),
    walk(["SI", "SI", "SI"], "siren", &[Quiet(&ride(QUEEN)), locust(QUEEN, FAR)]),
    walk(["TR", "TR", "TR"], "triton", &[Quiet(&ride(ROOK)), locust(ROOK, FAR)]),
    walk(["ND", "ND", "NE"], "nereid", &[Quiet(&ride(BISHOP)), locust(BISHOP, FAR)]),
    walk(["MS", "MS", "CM"], "marine knight", &[Quiet(&leap(KNIGHT)), locust(KNIGHT, 1)]),
    walk(["PO", "PO", "PO"], "poseidon", &[Quiet(&leap(QUEEN)), locust(QUEEN, 1)]).of(Class::King),
    walk(["SK", "SK", "SK"], "skylla", &[
        Quiet(&Along(Mao, Free(1))), Along(Mao, Locust(1)),
    ]),
    walk(["CY", "CY", "CY"], "charybdis", &[
        Quiet(&Along(Moa, Free(1))), Along(Moa, Locust(1)),
    ]),
    walk(["MP", "MB", "PM"], "marine pawn", &[
        ADVANCE, Where(AsPawn, &MarinePawnCapture),
    ]).of(Class::Pawn),
    walk(["MH", "MC", "BM"], "marine ship", &[
        Quiet(&ride(ROOK)), locust(ROOK, FAR), MarinePawnCapture,
    ]),
    // Pawns, and their compounds
    walk(["BP", "BB", "PB"], "Berolina pawn", &[
        Advance(ASLANT), Where(AsPawn, &PawnCapture(AHEAD)),
    ]).of(Class::Pawn),
    walk(["PP", "RB", "PV"], "reverse pawn", &[
        Advance(&[(0, -1)]), Where(AsReversePawn, &PawnCapture(&[(-1, -1), (1, -1)])),
    ]).of(Class::ReversePawn),
    walk(["SP", "SB", "SP"], "superpawn", &[
        Quiet(&Along(Directed(AHEAD), RIDE)), Capture(&Along(Directed(ASLANT), RIDE)),
    ]).of(Class::SuperPawn),
    walk(["BS", "BS", "BS"], "Berolina superpawn", &[
        Quiet(&Along(Directed(ASLANT), RIDE)), Capture(&Along(Directed(AHEAD), RIDE)),
    ]).of(Class::SuperPawn),
    walk(["DR", "DR", "DR"], "dragon", &[leap(KNIGHT), ADVANCE, PAWN_CAPTURE]),
    walk(["GY", "GY", "GY"], "gryphon", &[ride(BISHOP), ADVANCE]),
    walk(["SH", "SC", "BA"], "ship", &[ride(ROOK), PAWN_CAPTURE]),
    // Without a walk of their own
    walk(["DU", "DU", "PI"], "dummy", &[]),
    walk(["O", "O", "O"], "orphan", &[]),
    walk(["F", "F", "A"], "friend", &[]),
    // It moves only in space
    walk(["UN", "UN", "UN"], "unicorn", &[]),
];
