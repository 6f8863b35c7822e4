//! What a condition may install in the rules, and what each hook guarantees.

#[cfg(test)]
pub(super) mod audit;
mod clashes;
mod endings;
pub(super) mod guarantees;
mod installing;
pub(super) mod kinds;
mod origins;
pub(super) mod rules;
pub(super) mod task_facts;
