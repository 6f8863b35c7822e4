//! What judges ask about a solution: special mates, and how the mates of one phase differ from those
//! of another.

use serde::{Deserialize, Serialize};

use super::Page;
use super::notation::{CHANGED, IN_SET_PLAY, TRANSFERRED};
use super::tree::Node;

/// Something in a solution that a judge would note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fact {
    /// The twin in which it is found.
    pub twin: String,
    /// What it is.
    pub kind: FactKind,
    /// The row of the solution that shows it.
    pub text: String,
}

/// What a [`Fact`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FactKind {
    /// See [`galley_engine::Mate::Model`].
    ModelMate,
    /// See [`galley_engine::Mate::Ideal`].
    IdealMate,
    /// One defence is met by different mates in two phases.
    ChangedMate,
    /// One mate meets different defences in two phases.
    TransferredMate,
}

/// A defence and the only mate that answers it in one phase.
struct Variation<'a> {
    phase: String,
    defence: &'a Node,
    mate: &'a Node,
}

/// The squares that a defence leaves and fills. They tell it from any other defence, however it is written.
fn defence_of(variation: &Variation) -> String {
    format!("{:?}", variation.defence.listed.changes)
}

/// A mate's piece, its square and its promotion. It is the same mate wherever the key has put that
/// piece, and whatever the move captures or brings about.
fn mate_of(variation: &Variation) -> String {
    let text = variation.mate.listed.text.split('[').next().unwrap_or_default();
    pattern!(r"[a-h]?[1-8]?[-x]?([a-h][1-8])").replace(text.trim_end_matches('#'), "$1").into()
}

/// Adds the changed and the transferred mates of a twomover. `attacks` are its tries and keys.
pub(super) fn compare_phases<'a>(
    page: &mut Page,
    set_play: &'a [Node],
    attacks: impl Iterator<Item = &'a Node>,
) {
    let set = (page.notation.say(IN_SET_PLAY).to_owned(), set_play);
    // A try that checks is no phase in a composer's sense, since it leaves the defender no choice.
    let attacks = attacks.filter(|it| it.listed.mark == "!" || !it.listed.text.ends_with('+'));
    let named =
        attacks.map(|it| (page.notation.spell(&it.listed.text) + it.listed.mark, &it.replies[..]));
    let mut variations = vec![];
    for (phase, defences) in [set].into_iter().chain(named) {
        for defence in defences {
            if let [mate] = &defence.replies[..]
                && mate.listed.is_final
            {
                variations.push(Variation { phase: phase.clone(), defence, mate });
            }
        }
    }
    let text = |node: &Node| page.notation.spell(&node.listed.text);
    let mut rows = vec![];
    for alike in grouped(&variations, defence_of) {
        let by_mate = grouped(alike.iter().copied(), mate_of);
        if by_mate.len() > 1 {
            let ways = by_mate.iter().map(|it| format!("{} ({})", text(it[0].mate), phases(it)));
            let (name, defence) =
                (page.notation.say(CHANGED), text(alike[alike.len() - 1].defence));
            rows.push((FactKind::ChangedMate, format!("{name} {defence}: {}", joined(ways))));
        }
    }
    for alike in grouped(&variations, mate_of) {
        let by_phase = grouped(alike.iter().copied(), |it| it.phase.clone());
        let defences = |phase: &[&Variation]| Vec::from_iter(phase.iter().map(|it| defence_of(it)));
        let are_apart = |one: &[&Variation], other: &[&Variation]| {
            defences(one).iter().all(|it| !defences(other).contains(it))
        };
        let differing =
            by_phase.iter().filter(|one| by_phase.iter().any(|other| are_apart(one, other)));
        let ways = grouped(differing, |phase| defences(phase).concat()).into_iter().map(|same| {
            let firsts = Vec::from_iter(same.iter().map(|phase| phase[0]));
            let defences: Vec<_> = same[0].iter().map(|it| text(it.defence)).collect();
            format!("{} ({})", defences.join("/"), phases(&firsts))
        });
        let (name, ways) = (page.notation.say(TRANSFERRED), joined(ways));
        if !ways.is_empty() {
            rows.push((
                FactKind::TransferredMate,
                format!("{name} {}: {ways}", text(alike[0].mate)),
            ));
        }
    }
    page.comparisons.extend(rows.into_iter().map(|(kind, text)| Fact {
        twin: page.twin.clone(),
        kind,
        text,
    }));
}

fn phases(variations: &[&Variation]) -> String {
    joined(variations.iter().map(|it| it.phase.clone()))
}

fn joined(texts: impl Iterator<Item = String>) -> String {
    texts.collect::<Vec<_>>().join(", ")
}

/// The groups stand in the order of their first members.
fn grouped<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&T) -> String,
) -> Vec<Vec<&'a T>> {
    let mut groups: Vec<(String, Vec<&T>)> = vec![];
    for item in items {
        let key = key(item);
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}
