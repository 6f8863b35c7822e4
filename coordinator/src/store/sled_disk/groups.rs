//! Keeps the lines, findings and progress of a job some dozens together under one key of the tree.
//!
//! Neighbours have much in common, so a group compresses to a fraction of what its members would,
//! and sled has fewer keys to write. A large member stands apart, so that it is not written again
//! with each new neighbour.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tree::SledTree;
use crate::store::{Changes, Key, Keyspace, Pair, Pairs, StoreError};

const GROUPED: [Keyspace; 3] = [Keyspace::Finding, Keyspace::Line, Keyspace::Todo];
/// The members of a group differ only in these bits of the last byte of their keys.
const MEMBER_BITS: u8 = 0x3f;
const LARGEST_MEMBER: usize = 1500;
/// The first byte of the key of a member that stands apart. It sorts after every keyspace.
const APART: u8 = 0xfe;

#[derive(Serialize, Deserialize)]
enum Member<'a> {
    Here(&'a [u8]),
    Apart,
}

/// By the last byte of the member's key.
type Group<'a> = BTreeMap<u8, Member<'a>>;

/// The key of its group and its place in it, if it belongs to one.
fn place(key: &Key) -> Option<(Key, u8)> {
    let is_grouped = |keyspace: Keyspace| *key == keyspace.at(key.job(), key.number());
    let last = *key.0.last().filter(|_| GROUPED.into_iter().any(is_grouped))?;
    Some((with_last(key, last & !MEMBER_BITS), last))
}

fn with_last(key: &Key, last: u8) -> Key {
    Key([&key.0[..key.0.len() - 1], &[last]].concat())
}

fn apart(key: &Key) -> Key {
    Key([&[APART], &key.0[..]].concat())
}

fn decode(bytes: Option<&[u8]>) -> Result<Group<'_>, StoreError> {
    let group = bytes.map_or(Ok(Group::new()), postcard::from_bytes);
    group.map_err(|error| StoreError::Damaged(error.to_string()))
}

pub(super) fn get(tree: &SledTree, key: &Key) -> Result<Option<Vec<u8>>, StoreError> {
    let Some((group, last)) = place(key) else { return tree.get(key) };
    match decode(tree.get(&group)?.as_deref())?.get(&last) {
        Some(Member::Here(value)) => Ok(Some(value.to_vec())),
        Some(Member::Apart) => tree.get(&apart(key)),
        None => Ok(None),
    }
}

pub(super) fn scan<'a>(tree: &'a SledTree, prefix: &Key, first: &Key) -> Pairs<'a> {
    // The first key may be a member's with more bytes after it.
    let member = Key(first.0.iter().copied().take(Keyspace::Line.at(0, 0).0.len()).collect());
    let (start, first) = (place(&member).map_or(first.clone(), |it| it.0), first.clone());
    let stored = tree.scan(prefix, &start, &Key(vec![APART]));
    Box::new(stored.flat_map(move |pair| {
        let members = pair.and_then(|pair| members(pair, &first));
        let (members, failure) =
            members.map_or_else(|it| (BTreeMap::new(), Some(Err(it))), |it| (it, None));
        let pairs = members.into_iter().filter_map(move |(key, value)| {
            let value = value.map_or_else(|| tree.get(&apart(&key)), |value| Ok(Some(value)));
            value.map(|value| Some((key, value?))).transpose()
        });
        pairs.chain(failure)
    }))
}

/// What a stored pair holds from `first` on. A member that stands apart comes without its value.
fn members((key, value): Pair, first: &Key) -> Result<BTreeMap<Key, Option<Vec<u8>>>, StoreError> {
    if place(&key).is_none() {
        return Ok([(key, Some(value))].into());
    }
    let members = decode(Some(&value))?.into_iter().map(|(last, member)| match member {
        Member::Here(value) => (with_last(&key, last), Some(value.to_vec())),
        Member::Apart => (with_last(&key, last), None),
    });
    Ok(members.filter(|(key, _)| key >= first).collect())
}

/// Applies the changes as one batch, which is the commit with this number.
pub(super) fn apply(tree: &SledTree, changes: Changes, commit: u64) -> Result<(), StoreError> {
    let (mut stored, mut by_group) = (Changes::new(), BTreeMap::<_, Vec<_>>::new());
    for (key, value) in changes {
        match place(&key) {
            Some((group, last)) => by_group.entry(group).or_default().push((last, key, value)),
            None => _ = stored.insert(key, value),
        }
    }
    for (group_key, mut changes) in by_group {
        let before = tree.get(&group_key)?;
        let mut group = decode(before.as_deref())?;
        for (last, key, value) in &mut changes {
            let large = value.take_if(|value| value.len() > LARGEST_MEMBER);
            if matches!(group.remove(last), Some(Member::Apart)) || large.is_some() {
                group.extend(large.as_ref().map(|_| (*last, Member::Apart)));
                stored.insert(apart(key), large);
            }
            group.extend(value.as_deref().map(|value| (*last, Member::Here(value))));
        }
        let after = (!group.is_empty())
            .then(|| postcard::to_stdvec(&group).expect("a group is plain data"));
        stored.insert(group_key, after);
    }
    tree.apply(stored, commit)
}
