use std::collections::BTreeMap;

use super::*;
use crate::store::{Keyspace, Pair};

fn put(disk: &SledDisk, key: &[u8]) {
    disk.commit([(Key(key.into()), Some(b"value".into()))].into()).unwrap();
}

fn content(disk: &SledDisk) -> Vec<Pair> {
    disk.scan(&Key::default(), &Key::default()).map(Result::unwrap).collect()
}

#[test]
fn a_second_opening_is_refused_until_the_first_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let disk = SledDisk::open(folder.path()).unwrap();
    put(&disk, b"key");
    assert!(matches!(SledDisk::open(folder.path()), Err(StoreError::Locked(_))));
    drop(disk);
    let disk = SledDisk::open(folder.path()).unwrap();
    assert_eq!(content(&disk), [(Key(b"key".into()), b"value".into())]);
}

#[test]
fn a_newer_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("format"), "3\n").unwrap();
    assert!(matches!(SledDisk::open(folder.path()), Err(StoreError::NewerFormat(3))));
}

#[test]
fn lost_commits_are_noticed() {
    let folder = tempfile::tempdir().unwrap();
    put(&SledDisk::open(folder.path()).unwrap(), b"key");
    fs::rename(folder.path().join("sled"), folder.path().join("elsewhere")).unwrap();
    assert!(matches!(SledDisk::open(folder.path()), Err(StoreError::Damaged(_))));
}

#[test]
fn values_of_any_size_come_back_and_sled_makes_no_file_for_them() {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let (disk, mut expected) = (SledDisk::open(folder.path()).unwrap(), BTreeMap::new());
    for _ in 0..40 {
        let mut changes = Changes::new();
        for _ in 0..10 {
            let mut noise = vec![0; dice.usize(..9000) << (6 * dice.u8(..20).saturating_sub(18))];
            dice.fill(&mut noise);
            let keyspace = dice.choice([Keyspace::Entry, Keyspace::Line]).unwrap();
            changes.insert(keyspace.at(1, dice.u64(40..80)), (dice.u8(..4) > 0).then_some(noise));
        }
        expected.extend(changes.clone());
        disk.commit(changes).unwrap();
        assert_eq!(fs::read_dir(folder.path().join("sled/blobs")).unwrap().count(), 0);
    }
    drop(disk);
    let disk = SledDisk::open(folder.path()).unwrap();
    assert!(expected.iter().all(|(key, value)| disk.get(key).unwrap() == *value));
    let kept = expected.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let kept: Vec<_> = kept.collect();
    assert!(kept == content(&disk));
    for (index, (key, _)) in kept.iter().enumerate() {
        let next = |first: &Key| disk.scan(&Key::default(), first).next().map(Result::unwrap);
        assert!(next(key).as_ref() == kept.get(index));
        assert!(next(&key.successor()).as_ref() == kept.get(index + 1));
    }
}

#[test]
fn compacting_gives_back_the_space_of_what_was_removed() {
    let (folder, mut noise) = (tempfile::tempdir().unwrap(), vec![0; 8 << 20]);
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let disk = SledDisk::open(folder.path()).unwrap();
    disk.commit([(Key(b"large".into()), Some(noise))].into()).unwrap();
    let in_use = disk.spare_bytes();
    put(&disk, b"key");
    disk.commit([(Key(b"large".into()), None)].into()).unwrap();
    assert!(in_use < 1 << 20 && disk.spare_bytes() > 4 << 20);
    drop(disk);

    SledDisk::compact(folder.path()).unwrap();
    assert!(fs::metadata(folder.path().join("sled/db")).unwrap().len() < 2 << 20);
    assert_eq!(content(&SledDisk::open(folder.path()).unwrap()).len(), 1);
}

/// A store as format 1 wrote it, with a value for which sled makes a file.
fn format_1_store(state: &Path) -> Vec<Pair> {
    let pairs = vec![(Key(b"j".into()), b"{}".into()), (Key(b"l".into()), vec![7; 300_000])];
    let db = sled::open(state.join("sled")).unwrap();
    pairs.iter().for_each(|(key, value)| _ = db.insert(&key.0, &value[..]).unwrap());
    db.insert(b"\0commits", &5_u64.to_be_bytes()).unwrap();
    db.flush().unwrap();
    drop(db);
    File::open(state.join("sled/db")).unwrap().lock().unwrap();
    fs::write(state.join("commits"), 5_u64.to_be_bytes()).unwrap();
    fs::write(state.join("format"), "1\n").unwrap();
    pairs
}

#[test]
fn a_migration_that_is_cut_off_at_any_step_loses_nothing() {
    for steps in 0..=6 {
        let scratch = tempfile::tempdir().unwrap();
        let (state, folder) = (scratch.path(), Folder(scratch.path()));
        let pairs = format_1_store(state);
        let copy = |is_whole| {
            let [old, draft] =
                [folder.tree(), folder.draft()].map(|it| SledTree::open(&it).unwrap());
            match is_whole {
                true => copy_pairs(&old, &draft).unwrap(),
                false => draft.apply([(Key(b"j".into()), Some(vec![]))].into(), 5).unwrap(),
            }
            [old, draft].into_iter().for_each(|tree| tree.close().unwrap());
        };
        let migration: [&dyn Fn(); 6] = [
            &|| copy(false),
            &|| copy(true),
            &|| folder.mark_format().unwrap(),
            &|| fs::rename(folder.draft(), state.join("sled.next")).unwrap(),
            &|| fs::remove_file(state.join("sled/db")).unwrap(),
            &|| fs::remove_dir_all(folder.tree()).unwrap(),
        ];
        migration[..steps].iter().for_each(|step| step());

        assert_eq!(content(&SledDisk::open(state).unwrap()), pairs, "after {steps} steps");
        assert_eq!(folder.format().unwrap(), Some(FORMAT));
        assert_eq!(fs::read_dir(state).unwrap().count(), 3);
        assert_eq!(fs::read_dir(state.join("sled/blobs")).unwrap().count(), 0);
    }
}
