//! Where a run reads its archive: in a folder that the operator allows, or in the store.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use galley_archive::Folder;
use galley_proto::v1::SubmitRequest;
use prost::Message;
use tonic::Status;

use crate::Settings;
use crate::intake::Intake;
use crate::scheduler_thread::SchedulerHandle;
use crate::store::{Keyspace, Origin};

/// Links are resolved first, so that none leads out of the roots.
fn is_allowed(path: &Path, roots: &[PathBuf]) -> bool {
    let is_under = |real: PathBuf| {
        roots.iter().flat_map(|it| it.canonicalize()).any(|it| real.starts_with(it))
    };
    path.canonicalize().is_ok_and(is_under)
}

/// Resolves the folder that a client names, which may be relative to one of the roots. An error
/// does not reveal whether a path outside the roots exists.
pub(crate) fn locate(folder: &Path, roots: &[PathBuf]) -> Result<PathBuf, Status> {
    let mut candidates =
        roots.iter().map(|root| root.join(folder).components().collect::<PathBuf>());
    candidates.find(|it| is_allowed(it, roots)).ok_or_else(|| {
        Status::failed_precondition(match roots {
            [] => "the coordinator reads no folders; start it with --archive-root, or upload the files".into(),
            _ => format!("{} is not under an archive root of the coordinator", folder.display()),
        })
    })
}

/// A file that cannot be opened gets an `invalid` entry. A link out of the roots fails the run.
pub(super) fn read(
    origin: &Origin,
    intake: &mut Intake,
    scheduler: &SchedulerHandle,
    settings: &Settings,
) -> Result<(), Status> {
    let folder = match origin {
        Origin::Folder(folder) => folder,
        &Origin::Upload(upload) => {
            let (store, mut numbers) = (scheduler.call_now(|it, _| it.store.reader())?, 0..);
            return intake.read_upload(|| {
                let number = numbers.next().unwrap_or_default();
                let bytes = store.get_bytes(&Keyspace::Upload.at(upload, number));
                let message = bytes.and_then(|bytes| SubmitRequest::decode(&bytes[..]).ok());
                Ok(message
                    .ok_or(Status::aborted("its archive was replaced while it was being read"))?
                    .part)
            });
        }
    };
    let unreadable = |error| Status::aborted(format!("cannot read {}: {error}", folder.display()));
    let admit = |path: &Path| match is_allowed(path, &settings.archive_roots) {
        true => Ok(()),
        false => Err(io::Error::other(format!("{} is not under an archive root", path.display()))),
    };
    let archives = Folder::walk(folder, admit).map_err(unreadable)?.archives;
    if archives.is_empty() {
        return Err(unreadable(io::Error::other("it holds no archive")));
    }
    for path in archives {
        // A path that cannot be resolved is never opened, since nobody knows where it leads.
        let source: Box<dyn Read> = match path.canonicalize() {
            Ok(_) => admit(&path).map(|()| Folder::open(&path)).map_err(unreadable)?,
            Err(_) => Box::new(Unresolved),
        };
        let name = path.strip_prefix(folder.parent().unwrap_or(folder)).unwrap_or(&path);
        intake.read(&galley_plumbing::portable_name(name), source)?;
    }
    Ok(())
}

/// Stands for a link that leads to no file. The cause tells nothing of what lies outside the roots.
struct Unresolved;

impl Read for Unresolved {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("it leads to no file that the coordinator can reach"))
    }
}
