//! The worker that runs beside a coordinator in this process.

use std::num::NonZeroU16;

use bytesize::ByteSize;

#[derive(clap::Args)]
pub(crate) struct LocalWorker {
    /// Local solver threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Local memory for searching, all threads together [default: most of a Slurm or cgroup limit, or else 1GiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
}

impl LocalWorker {
    pub(crate) fn settings(&self) -> galley_worker::Settings {
        let mut settings = galley_worker::Settings::default();
        settings.name = "local".into();
        settings.threads = self.threads.map_or(settings.threads, |threads| threads.get().into());
        settings.memory = self.memory.map_or(settings.memory, |it| it.as_u64());
        settings.in_child_process = true;
        settings
    }
}
