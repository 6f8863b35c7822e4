//! A move that earns a series as its reply, for Turbo and Power chess.

use crate::catalogue::prelude::*;

pub(super) const REPLIERS: Group = Group::first(
    &[Word::own("WhiteReplies"), Word::own("BlackReplies"), Word::own("BothReply")],
    "Who answers with a series.",
);

pub(super) struct Replies {
    /// The length of the first turn.
    pub(super) first: u8,
    /// The length of the reply to a turn.
    pub(super) length: fn(&[Leg]) -> u8,
    /// A unit plays all its moves of a series in one block.
    pub(super) in_blocks: bool,
}

const LONGEST: u8 = 8;

impl Replies {
    pub(super) fn install(self, rules: &mut Rules, stated: &Stated) -> Result<(), String> {
        if self.first > LONGEST {
            return Err(format!("a move has at most {LONGEST} steps"));
        }
        let replies = BySide([!stated.has("BlackReplies"), !stated.has("WhiteReplies")]);
        let extra = BySide([rules.state_field(3), rules.state_field(3)]);
        let earn = move |at: &mut Position, length: u8| {
            let extra_moves = if replies[at.to_move] { length.clamp(1, LONGEST) - 1 } else { 0 };
            at.set_state(extra[!at.to_move], 0);
            at.set_state(extra[at.to_move], extra_moves.into());
        };
        rules.prepare(move |at| earn(at, self.first));
        turns::install(rules, false, move |rules, legs, last| {
            let start = &legs[0].before;
            let returns = |leg: &Leg| leg.mover(rules) == Some(last.step().from);
            let resumes = legs.len() > 2
                && self.in_blocks
                && !returns(&legs[legs.len() - 2])
                && legs[..legs.len() - 2].iter().any(returns);
            if resumes
                || legs.len() > 1 && legs.iter().any(|leg| leg.before.looks_like(&last.after))
            {
                Continuation::ILLEGAL
            } else if legs.len() as u64 > start.state(extra[start.to_move]) {
                let mut end = last.after.clone();
                earn(&mut end, (self.length)(legs));
                Continuation::end(end)
            } else if last.checks(rules) {
                Continuation::ILLEGAL
            } else {
                Continuation::onward(last.after.clone())
            }
        })
    }
}
