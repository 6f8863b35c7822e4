pub(crate) mod backup;
pub(crate) mod jobs;
pub(crate) mod solve;
pub(crate) mod verify;
