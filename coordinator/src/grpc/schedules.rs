use std::time::Duration;

use galley_proto::v1::schedules_server::Schedules;
use galley_proto::v1::submit_request::Part;
use galley_proto::v1::{self, AddScheduleRequest};
use prost::Message;
use tokio::runtime::Handle;
use tonic::{Request, Response, Status, Streaming};

use super::{Reply, Service, Stream, job_settings, stream_of};
use crate::nightly::{Timetable, check_webhook, locate};
use crate::scheduler::Scheduler;
use crate::scheduler_thread::wall_clock;
use crate::space::SpooledUpload;
use crate::store::{JobSettings, Keyspace, Origin, RunPhase, ScheduleRecord};
use crate::threads::blocking;
use crate::upload::Limits;

/// How often the store is asked whether a run has ended.
const AWAIT_INTERVAL: Duration = Duration::from_millis(100);

#[tonic::async_trait]
impl Schedules for Service {
    type ListStream = Stream<v1::Schedule>;
    type HistoryStream = Stream<v1::Run>;

    async fn add(&self, request: Request<Streaming<AddScheduleRequest>>) -> Reply<v1::Schedule> {
        // This runs on a thread of its own. So it is not cancelled if the client hangs up, and can
        // still clean up.
        let (service, mut messages) = (self.clone(), request.into_inner());
        let next = move || Ok(Handle::current().block_on(messages.message())?.unwrap_or_default());
        blocking(move || service.receive(next)).await.map(Response::new)
    }

    async fn list(&self, _: Request<v1::ListSchedulesRequest>) -> Reply<Self::ListStream> {
        stream_of(self.scheduler.call(|it, _| it.list_schedules()).await?)
    }

    async fn remove(&self, request: Request<v1::ScheduleRequest>) -> Reply<v1::Schedule> {
        let name = request.into_inner().name;
        let removed = self
            .scheduler
            .ask(move |it, _| it.remove_schedule(&name).map(|old| it.show_schedule(&old)));
        removed.await.map(Response::new)
    }

    async fn start(&self, request: Request<v1::ScheduleRequest>) -> Reply<v1::RunRequest> {
        let name = request.into_inner().name;
        let asked = self
            .scheduler
            .ask(move |it, _| Ok(v1::RunRequest { run: it.request_run(&name)?, name }));
        asked.await.map(Response::new)
    }

    async fn r#await(&self, request: Request<v1::RunRequest>) -> Reply<v1::Run> {
        let v1::RunRequest { name, run: number } = request.into_inner();
        loop {
            let name = name.clone();
            let (run, next) = self
                .scheduler
                .ask(move |it, _| {
                    it.schedule(&name).map(|found| (it.store.run(&found, number), found.runs + 1))
                })
                .await?;
            match run {
                Some(run) if run.phase != RunPhase::Searching => {
                    return Ok(Response::new(run.into()));
                }
                None if number != next => {
                    return Err(Status::not_found(format!("there is no run {number}")));
                }
                _ => tokio::time::sleep(AWAIT_INTERVAL).await,
            }
        }
    }

    async fn history(&self, request: Request<v1::ScheduleRequest>) -> Reply<Self::HistoryStream> {
        let name = request.into_inner().name;
        let schedule = self.scheduler.ask(move |it, _| it.schedule(&name)).await?;
        let runs = self.scheduler.read(move |store| store.history(&schedule)).await?;
        stream_of(runs.into_iter().map(Into::into).collect())
    }
}

impl Service {
    fn receive(
        &self,
        mut next: impl FnMut() -> Result<AddScheduleRequest, Status>,
    ) -> Result<v1::Schedule, Status> {
        let first = next()?;
        let given = first
            .schedule
            .ok_or(Status::invalid_argument("a schedule starts with its settings"))?;
        let settings = job_settings::checked(first.upload.and_then(|it| it.part), String::new())?;
        let upload = self.scheduler.ask_now(|it, _| it.create_upload())?;
        let replaces = given.replace;
        let schedule = self.checked(given, settings, upload)?;
        let has_folder = matches!(schedule.origin, Origin::Folder(_));
        let add = move |it: &mut Scheduler, _| {
            it.add_schedule(schedule, replaces, wall_clock()).map(|new| it.show_schedule(&new))
        };
        let stored = self.store_upload(upload, has_folder, next);
        let discard = move |it: &mut Scheduler, _| it.discard(&Origin::Upload(upload));
        stored
            .and_then(|()| self.scheduler.ask_now(add))
            .inspect_err(|_| drop(self.scheduler.call_now(discard)))
    }

    fn checked(
        &self,
        given: v1::ScheduleSettings,
        settings: JobSettings,
        upload: u64,
    ) -> Result<ScheduleRecord, Status> {
        let v1::ScheduleSettings { name, cron, time_zone, folder, webhook, webhook_format, .. } =
            given;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        if !is_plain || name.len() > 64 || !name.starts_with(char::is_alphanumeric) {
            let rule = "a name has up to 64 letters, digits, `.`, `_` and `-`, and starts with a letter or digit";
            return Err(Status::invalid_argument(rule));
        }
        let time_zone = if time_zone.is_empty() { "UTC".into() } else { time_zone };
        let timetable = Timetable::new(&cron, &time_zone).map_err(Status::invalid_argument)?;
        if timetable.next_after(wall_clock()).is_none() {
            return Err(Status::invalid_argument(format!("the time `{cron}` never comes")));
        }
        let webhook = Some(webhook).filter(|url| !url.is_empty());
        webhook.iter().try_for_each(|url| check_webhook(url)).map_err(Status::invalid_argument)?;
        let named = (!webhook_format.is_empty()).then(|| webhook_format.parse());
        let webhook_format = named.transpose().map_err(Status::invalid_argument)?;
        let origin = match folder.as_str() {
            "" => Origin::Upload(upload),
            _ => Origin::Folder(locate(folder.as_ref(), &self.settings.archive_roots)?),
        };
        Ok(ScheduleRecord {
            id: 0,
            name,
            cron,
            time_zone,
            origin,
            settings: JobSettings { request_id: String::new(), adds_time: true, ..settings },
            webhook,
            webhook_format,
            due: None,
            is_requested: false,
            is_running: false,
            runs: 0,
            baseline: None,
        })
    }

    fn store_upload(
        &self,
        upload: u64,
        has_folder: bool,
        mut next: impl FnMut() -> Result<AddScheduleRequest, Status>,
    ) -> Result<(), Status> {
        let (mut limits, mut has_files) = (Limits::of(&self.settings), false);
        let mut spooled = SpooledUpload::new(&self.scheduler, &self.settings.state)?;
        for number in 0.. {
            let part = limits.admit(next()?.upload.and_then(|it| it.part))?;
            has_files |= matches!(part, Part::File(_));
            let is_last = matches!(part, Part::End(_));
            let message = v1::SubmitRequest { part: Some(part) }.encode_to_vec();
            spooled.push((Keyspace::Upload.at(upload, number), message))?;
            if is_last {
                break;
            }
        }
        match (has_files, has_folder) {
            (true, false) => {
                spooled.store(0, |page| self.scheduler.call_now(|it, _| it.put_all(page)))
            }
            (false, true) => Ok(()),
            _ => {
                Err(Status::invalid_argument("a schedule reads either a folder or uploaded files"))
            }
        }
    }
}
