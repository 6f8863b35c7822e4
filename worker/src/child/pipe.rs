//! What passes through a child's standard input and output.
//!
//! The child first writes a line with its engine's version. All else is messages, each after its
//! length: an `Allowance` and then [`Order`]s from the parent, and `Report`s from the child.

use std::io::{self, BufRead, Read, Write};

use galley_engine::VERSION;
use galley_proto::v1::Unit;
use prost::Message;

use crate::searcher::Halt;

/// Starts a work unit, or else halts an attempt.
#[derive(Clone, PartialEq, Message)]
pub(super) struct Order {
    #[prost(message, optional, tag = 1)]
    pub(super) start: Option<Unit>,
    #[prost(fixed64, tag = 2)]
    pub(super) attempt: u64,
    #[prost(enumeration = "Halt", tag = 3)]
    pub(super) halt: i32,
}

pub(super) fn greet(pipe: &mut impl Write) -> io::Result<()> {
    writeln!(pipe, "{VERSION}").and_then(|()| pipe.flush())
}

/// The version that the child gives, or `None` if it ends without one.
pub(super) fn read_greeting(pipe: &mut impl BufRead) -> Option<String> {
    let mut line = vec![];
    pipe.take(200).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
    Some(String::from_utf8_lossy(&line).trim().into())
}

pub(super) fn write(pipe: &mut impl Write, message: &impl Message) -> io::Result<()> {
    let length = u32::try_from(message.encoded_len()).map_err(io::Error::other)?;
    let mut bytes = Vec::with_capacity(size_of::<u32>() + length as usize);
    bytes.extend(length.to_le_bytes());
    message.encode(&mut bytes)?;
    pipe.write_all(&bytes).and_then(|()| pipe.flush())
}

/// Fails at the pipe's end, and so also on a message that its writer's death cut short.
pub(super) fn read<M: Message + Default>(pipe: &mut impl Read) -> io::Result<M> {
    let mut length = [0; size_of::<u32>()];
    pipe.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    pipe.read_exact(&mut bytes)?;
    Ok(M::decode(&bytes[..])?)
}
