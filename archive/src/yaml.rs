//! One YAML document as a tree that keeps line numbers, and keeps every scalar as text: in real
//! files `2.1`, `0599` and `=` are not meant as numbers or operators.

use std::collections::HashMap;
use std::rc::Rc;

use galley_engine::{Refusal, quoted};
use saphyr_parser::{Event, Parser, ScalarStyle};

/// No record nests half as deep.
const DEEPEST: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) line: u64,
    value: Rc<Value>,
}

#[derive(Debug)]
enum Value {
    Empty,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub(crate) fn is_empty(&self) -> bool {
        match &*self.value {
            Value::Empty => true,
            Value::Text(text) => text.trim().is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(fields) => fields.is_empty(),
        }
    }

    /// Without the quotes that exports leave inside a value.
    pub(crate) fn text(&self, what: &str) -> Result<&str, Refusal> {
        match &*self.value {
            Value::Empty => Ok(""),
            Value::Text(text) => Ok(text.trim_matches(|c: char| c.is_whitespace() || c == '"')),
            _ => Err(self.is_not(what, "text")),
        }
    }

    /// A single value counts as a list of one.
    pub(crate) fn items(&self) -> &[Node] {
        match &*self.value {
            Value::List(items) => items,
            _ if self.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn fields(&self, what: &str) -> Result<&[(String, Node)], Refusal> {
        match &*self.value {
            Value::Map(fields) => Ok(fields),
            _ if self.is_empty() => Ok(&[]),
            _ => Err(self.is_not(what, "a map of `name: value` fields")),
        }
    }

    fn is_not(&self, what: &str, expected: &str) -> Refusal {
        Refusal::invalid(format!("{what} should be {expected}")).on_line(self.line)
    }
}

/// A list or map whose end has not come yet. A map's items are its names and values in turn.
struct Open {
    line: u64,
    anchor: usize,
    items: Vec<Node>,
}

/// Parses a document that starts on this line of its file. `None` if it has no content.
pub(crate) fn parse(text: &str, first_line: u64) -> Result<Option<Node>, Refusal> {
    let in_file = |line: usize| first_line + (line as u64).saturating_sub(1);
    let mut open: Vec<Open> = vec![];
    let (mut anchors, mut root) = (HashMap::new(), None::<Node>);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let cause = format!("broken YAML: {}", error.info());
            Refusal::invalid(cause).on_line(in_file(error.marker().line()))
        })?;
        let line = in_file(span.start.line());
        let fault = |cause: &str| Refusal::invalid(cause).on_line(line);
        let (node, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() == DEEPEST {
                    return Err(fault("the record is nested too deeply"));
                }
                open.push(Open { line, anchor, items: vec![] });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, items }) = open.pop() else { continue };
                let value =
                    if event == Event::MappingEnd { pair_up(&items)? } else { Value::List(items) };
                (Node { line, value: value.into() }, anchor)
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null");
                let value = if is_null { Value::Empty } else { Value::Text(text.into_owned()) };
                (Node { line, value: value.into() }, anchor)
            }
            Event::Alias(anchor) => (
                anchors.get(&anchor).cloned().ok_or_else(|| fault("an alias names no anchor"))?,
                0,
            ),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(node),
            None if root.is_some() => return Err(fault("a new record should start with `---`")),
            None => root = Some(node),
        }
    }
    Ok(root.filter(|root| !matches!(*root.value, Value::Empty)))
}

fn pair_up(items: &[Node]) -> Result<Value, Refusal> {
    let mut fields = vec![];
    let mut names = std::collections::HashSet::new();
    for [name, value] in items.as_chunks().0 {
        let text = name.text("a field's name")?;
        if !names.insert(text) {
            let cause = format!("the field {} appears twice", quoted(text));
            return Err(Refusal::invalid(cause).on_line(name.line));
        }
        let line = if value.is_empty() { name.line } else { value.line };
        fields.push((text.to_owned(), Node { line, ..value.clone() }));
    }
    Ok(Value::Map(fields))
}
