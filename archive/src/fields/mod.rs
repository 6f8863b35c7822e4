//! The fields that every format has in some shape, as people write them.

mod board;
mod fen;
mod field;
mod groups;
mod keywords;
mod movetext;
mod prose;
mod record;
mod sheet;
mod stipulation;
#[cfg(test)]
mod tests;
pub(crate) mod twin;
mod variant;

pub(crate) use board::{Letters, is_board, pieces_on};
pub(crate) use fen::Fen;
pub(crate) use field::Field;
pub(crate) use groups::Legend;
pub(crate) use keywords::is_undeclared_rule;
pub(crate) use movetext::{is_coordinates, starts_with_move};
pub(crate) use prose::{
    Titles, has_condition, is_among, is_caption, weigh_comments, weigh_rules_in,
};
pub(crate) use record::{Original, Record, names};
pub(crate) use sheet::Sheet;
pub(crate) use stipulation::{
    find_stipulation, in_popeyes_words, is_like_stipulation, is_stipulation, states_stipulation,
};
