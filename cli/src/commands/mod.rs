pub(crate) mod backup;
pub(crate) mod jobs;
pub(crate) mod rules;
pub(crate) mod solve;
pub(crate) mod verify;
