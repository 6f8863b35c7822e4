//! The glossary's entries, each with what Galley makes of it.

use serde::Serialize;

use crate::catalogue::Status;
use crate::popeye::expand;

/// One entry of the fairy glossary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GlossaryRule {
    /// A short name that never changes.
    pub slug: &'static str,
    /// Its keyword number in Die Schwalbe's database, if it has one.
    pub pdb_id: Option<&'static str>,
    /// `solved`, `provisional` or `not-verifiable`.
    pub status: &'static str,
    /// How a problem asks for it, with an example of any arguments.
    pub input: String,
    /// Its definition.
    pub rule: String,
    /// How Galley reads a provisional one, or why one is not verifiable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
}

/// Lists every entry, each with its slug.
pub fn glossary() -> Vec<GlossaryRule> {
    include_str!("glossary.txt").lines().filter(|line| !line.starts_with("//")).map(entry).collect()
}

fn entry(line: &'static str) -> GlossaryRule {
    let mut fields = line.splitn(3, ' ');
    let [slug, pdb_id, conditions] = [(); 3].map(|()| fields.next().unwrap_or_default());
    let stated = expand(conditions);
    let (status, note) = match stated.first().map_or(Status::Solved, |it| it.entry.status) {
        Status::Solved => ("solved", None),
        Status::Provisional(reading) => ("provisional", Some(reading)),
        Status::NotVerifiable(reason) => ("not-verifiable", Some(reason)),
    };
    let (input, rule) = match &stated[..] {
        [] => (
            "Stipulation a=>b6".into(),
            "The sides cooperate to turn one diagram into another.".into(),
        ),
        _ => (
            format!("Condition {conditions}"),
            stated.iter().map(|it| it.entry.rule).collect::<Vec<_>>().join(" "),
        ),
    };
    GlossaryRule { slug, pdb_id: Some(pdb_id).filter(|it| *it != "-"), status, input, rule, note }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grounds;
    use crate::catalogue::testing::standing;
    use crate::problem::Task;
    use crate::testing::{pieces, random_diagram};

    /// Whether a random game shows other moves under the conditions than without them.
    fn differs(dice: &mut fastrand::Rng, input: &str, most_units: usize) -> Option<bool> {
        let goal = dice.choice(["#", "="])?;
        let commands = format!(
            "Begin Pieces{} Stipulation h{goal}1",
            pieces(&random_diagram(dice, most_units))
        );
        let [plain, fairy] =
            ["", input].map(|more| format!("{commands} {more} End").parse::<Task>().ok());
        let (tasks, mut paths) = ([plain?, fairy?], [vec![], vec![]]);
        for _ in 0..6 {
            let [one, other] = [0, 1].map(|it| standing(&tasks[it], &paths[it]).offers);
            if one.len() != other.len()
                || !one.iter().all(|it| other.iter().any(|other| other.0 == it.0))
            {
                return Some(true);
            }
            let (chosen, _) = dice.choice(&one)?;
            for (path, offers) in paths.iter_mut().zip([&one, &other]) {
                path.extend(offers.iter().position(|it| it.0 == *chosen));
            }
        }
        Some(false)
    }

    #[test]
    fn every_rule_changes_the_play_or_says_why_it_cannot_be_checked() {
        // These need a position or stipulation of their own, and get it in their own tests.
        let particular = [
            "a-to-b-chess",
            "kriegspiel",
            "mini-chess",
            "republican-chess",
            "siamese-pieces",
            "space-chess",
            "5x5x5-chess",
        ];
        let (all, mut dice, mut idle) = (glossary(), fastrand::Rng::with_seed(1), vec![]);
        assert_eq!(
            (all.len(), all.iter().filter(|it| it.status == "not-verifiable").count()),
            (129, 8)
        );
        for GlossaryRule { slug, status, input, .. } in
            all.into_iter().filter(|it| !particular.contains(&it.slug))
        {
            if status == "not-verifiable" && slug != "amnesia" {
                let refusal =
                    format!("Begin Pieces White Ka1 Black Kh8 Stipulation #2 {input} End")
                        .parse::<Task>();
                assert_eq!(refusal.unwrap_err().grounds, Grounds::NotVerifiable, "{slug}");
            } else {
                // Few units come first, since some rules give a full board a flood of moves.
                let shows =
                    (2..3000).any(|size| differs(&mut dice, &input, size.min(14)) == Some(true));
                idle.extend((!shows).then_some(slug));
            }
        }
        assert_eq!(idle, [""; 0]);
    }
}
