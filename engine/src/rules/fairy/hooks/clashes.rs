//! The calls by which a rule, while it is being installed, refuses to be combined with another.

use super::kinds::Stage;
use super::rules::Rules;
use super::task_facts::{StatedRule, Topic};

impl Rules {
    fn other_rules(&self) -> impl Iterator<Item = &StatedRule> {
        self.task.rules.iter().filter(|it| it.name != self.installing)
    }

    /// Fails if another condition or option concerns the topic.
    pub(crate) fn exclude(&self, topic: Topic, because: &str) -> Result<(), String> {
        let clash = self.other_rules().find(|it| it.concerns.contains(&topic));
        refuse(clash, because)
    }

    /// Fails unless every other condition says that it suits the topic. A new condition says
    /// nothing, and so is refused on a cylinder until someone has thought about that.
    pub(crate) fn admit_only(&self, topic: Topic, because: &str) -> Result<(), String> {
        let clash = self.other_rules().find(|it| it.suits.is_some_and(|all| !all.contains(&topic)));
        refuse(clash, because)
    }

    /// Fails if there is any other condition, unless that says that it suits the `exception`.
    pub(crate) fn stand_alone(&self, exception: Option<Topic>) -> Result<(), String> {
        let is_excepted = |all: &[Topic]| exception.is_some_and(|it| all.contains(&it));
        let clash = self.other_rules().find(|it| it.suits.is_some_and(|all| !is_excepted(all)));
        clash.map_or(Ok(()), |it| Err(format!("it cannot be combined with {}", it.name)))
    }

    /// Takes a matter that only one rule can settle, such as what check is, and fails if another
    /// rule has taken it already.
    pub(crate) fn claim(&mut self, matter: impl Into<String>) -> Result<(), String> {
        let matter = matter.into();
        if let Some((_, other)) = self.claims.iter().find(|(claimed, _)| *claimed == matter) {
            return Err(format!("it clashes with {other}, since both settle {matter}"));
        }
        self.claims.push((matter, self.installing));
        Ok(())
    }

    /// Like [`Rules::claim`], for a question of yes or no. Rules that give the same answer do not
    /// clash.
    pub(crate) fn answer(&mut self, question: &str, is_so: bool) -> Result<(), String> {
        let [own, opposite] = [is_so, !is_so].map(|answer| format!("{question}: {answer}"));
        if let Some((_, other)) = self.claims.iter().find(|(claimed, _)| *claimed == opposite) {
            return Err(format!("it clashes with {other}, since both settle {question}"));
        }
        self.claims.push((own, self.installing));
        Ok(())
    }

    /// Fails if a rule that was installed earlier may change the board after a step.
    pub(crate) fn exclude_effects(&self) -> Result<(), String> {
        match self.effects.iter().any(|it| it.stage != Stage::Judge) {
            true => Err("it clashes with rules that give a single unit's move an effect".into()),
            false => Ok(()),
        }
    }
}

fn refuse(clash: Option<&StatedRule>, because: &str) -> Result<(), String> {
    clash.map_or(Ok(()), |it| Err(format!("it clashes with {}, since {because}", it.name)))
}
