//! The whole store as one checksummed file that does not depend on sled.
//!
//! A header line with the format; each key and value after its length in four big-endian bytes;
//! an empty key; and the BLAKE3 digest of all that.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use galley_proto::CHUNK;

use super::{FORMAT, Key, Keyspace, Pair, Snapshot, Store, format_1};

const HEADER: &str = "galley export, format ";

/// Present while a restore is under way, so that half of one is never taken for a store.
fn restoring() -> Key {
    Keyspace::Counter.named(b"restoring")
}

pub(crate) fn write(snapshot: &Snapshot, file: impl Write) -> io::Result<()> {
    let (mut file, mut hasher) = (BufWriter::with_capacity(CHUNK, file), blake3::Hasher::new());
    let mut emit = |bytes: &[u8]| {
        hasher.update(bytes);
        file.write_all(bytes)
    };
    emit(format!("{HEADER}{FORMAT}\n").as_bytes())?;
    let mut emit_field = |field: &[u8]| {
        emit(&u32::try_from(field.len()).map_err(io::Error::other)?.to_be_bytes())?;
        emit(field)
    };
    while let page = snapshot.next_page()?
        && !page.is_empty()
    {
        page.into_iter()
            .flat_map(|(key, value)| [key.0, value])
            .try_for_each(|it| emit_field(&it))?;
    }
    emit_field(&[])?;
    file.write_all(hasher.finalize().as_bytes())?;
    file.flush()
}

/// Checks the format and the checksum of an export. Its errors are for the user to read.
pub fn check_export(file: impl Read) -> io::Result<()> {
    read_as_written(file, |_, _| Ok(()))
}

/// Hands over the pairs of an export in this release's format. The checksum is tested last, so
/// call [`check_export`] first.
pub(crate) fn read(
    file: impl Read,
    mut take: impl FnMut(Pair) -> io::Result<()>,
) -> io::Result<()> {
    read_as_written(file, |format, pair| match format {
        1 => take(format_1::upgrade(pair).map_err(io::Error::other)?),
        _ => take(pair),
    })
}

fn read_as_written(
    file: impl Read,
    mut take: impl FnMut(u32, Pair) -> io::Result<()>,
) -> io::Result<()> {
    let fault = |cause: &str| io::Error::new(io::ErrorKind::InvalidData, cause);
    let (mut file, mut hasher) = (BufReader::new(file), blake3::Hasher::new());
    let mut header = vec![];
    file.by_ref().take(64).read_until(b'\n', &mut header)?;
    hasher.update(&header);
    let format =
        str::from_utf8(&header).ok().and_then(|it| it.strip_prefix(HEADER)?.trim().parse().ok());
    let format = match format {
        Some(known @ 1..=FORMAT) => known,
        Some(newer) if newer > FORMAT => return Err(fault("the backup is from a newer Galley")),
        _ => return Err(fault("this is not a Galley backup")),
    };

    let mut bytes = |length: u64, hasher: &mut blake3::Hasher| {
        let mut bytes = vec![];
        let is_whole = file.by_ref().take(length).read_to_end(&mut bytes)? as u64 == length;
        hasher.update(&bytes);
        if is_whole { Ok(bytes) } else { Err(fault("the backup is cut short or damaged")) }
    };
    let mut field = |hasher: &mut blake3::Hasher| {
        let length = bytes(4, hasher)?.into_iter().fold(0, |sum, byte| sum << 8 | u64::from(byte));
        bytes(length, hasher)
    };
    while let key = field(&mut hasher)?
        && !key.is_empty()
    {
        take(format, (Key(key), field(&mut hasher)?))?;
    }
    let mut rest = vec![];
    file.take(33).read_to_end(&mut rest)?;
    if hasher.finalize() == rest[..] { Ok(()) } else { Err(fault("the backup fails its checksum")) }
}

/// Empties the store, for the pairs of an export.
pub(crate) fn begin_restore(store: &mut Store) {
    store.put_bytes(restoring(), vec![]);
    clear(store);
}

pub(crate) fn end_restore(store: &mut Store) {
    store.remove(restoring());
}

/// Removes what a restore that was cut off has left.
pub(crate) fn undo_broken_restore(store: &mut Store) {
    if store.get_bytes(&restoring()).is_some() {
        tracing::warn!("a restore was cut off; the store is empty until it is run again");
        clear(store);
        store.remove(restoring());
    }
}

fn clear(store: &mut Store) {
    let mut next = Key::default();
    while let page = store.scan(&Key::default(), &next, 10_000)
        && let Some((last, _)) = page.last()
        && store.commit_early()
    {
        next = last.successor();
        page.into_iter()
            .filter(|(key, _)| *key != restoring())
            .for_each(|(key, _)| store.remove(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::memory_disk::MemoryDisk;

    fn export_of_three() -> (Store, Vec<u8>) {
        let mut store = Store::new(MemoryDisk::default());
        (0..3).for_each(|number| {
            store.put_bytes(Keyspace::Entry.at(1, number), vec![7; number as usize])
        });
        let mut file = vec![];
        store.commit().unwrap();
        write(&store.snapshot(), &mut file).unwrap();
        (store, file)
    }

    #[test]
    fn a_restore_gives_exactly_what_was_exported() {
        let (original, file) = export_of_three();
        let mut store = Store::new(MemoryDisk::default());
        store.put_bytes(Keyspace::Job.of(9), vec![1]);
        begin_restore(&mut store);
        let put = |(key, value)| {
            store.put_bytes(key, value);
            Ok(())
        };
        read(&file[..], put).unwrap();
        end_restore(&mut store);
        assert!(store.all(Key::default()).eq(original.all(Key::default())));
    }

    #[test]
    fn any_flipped_bit_or_lost_tail_is_noticed() {
        let (_, file) = export_of_three();
        check_export(&file[..]).unwrap();
        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1;
            assert!(check_export(&damaged[..]).is_err(), "byte {index}");
            assert!(check_export(&file[..index]).is_err(), "cut at {index}");
        }
    }
}
