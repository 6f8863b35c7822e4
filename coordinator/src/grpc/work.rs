use galley_engine::{VERSION, quoted};
use galley_proto::v1;
use galley_proto::v1::work_server::Work;
use tonic::{Request, Response, Status};

use super::{Reply, Service};
use crate::scheduler::{Delivery, WorkerInfo};
use crate::self_test;

fn check_engine(theirs: &str) -> Result<(), Status> {
    if theirs == VERSION {
        return Ok(());
    }
    Err(Status::failed_precondition(format!(
        "the worker has engine {} and the coordinator `{VERSION}`; install the same release on both",
        quoted(theirs)
    )))
}

#[tonic::async_trait]
impl Work for Service {
    async fn self_test(
        &self,
        request: Request<v1::SelfTestRequest>,
    ) -> Reply<v1::SelfTestResponse> {
        check_engine(&request.get_ref().engine)?;
        Ok(Response::new(v1::SelfTestResponse { items: self_test::items() }))
    }

    async fn join(&self, request: Request<v1::JoinRequest>) -> Reply<v1::JoinResponse> {
        let v1::JoinRequest { session, name, engine, threads, self_test, machine, reports_crashes } =
            request.into_inner();
        check_engine(&engine)?;
        if !(1..=200).contains(&name.len())
            || name.contains(char::is_control)
            || machine.len() > 255
            || !(1..=65_535).contains(&threads)
        {
            return Err(Status::invalid_argument(
                "a worker needs a short printable name, and threads",
            ));
        }
        if !self_test::is_passed_by(&self_test) {
            tracing::error!(worker = name, "a worker failed its self-test");
            return Err(Status::failed_precondition("it failed the self-test; check its machine"));
        }
        let info = WorkerInfo { name, machine, threads: threads as usize, reports_crashes };
        let beat = self.scheduler.ask(move |it, now| it.join(session, info, now)).await?;
        Ok(Response::new(v1::JoinResponse { heartbeat_micros: galley_proto::micros(beat) }))
    }

    async fn lease(&self, request: Request<v1::LeaseRequest>) -> Reply<v1::LeaseResponse> {
        let unit = self.scheduler.lease(request.get_ref().session).await?;
        Ok(Response::new(v1::LeaseResponse { unit }))
    }

    async fn finish(&self, request: Request<v1::FinishRequest>) -> Reply<v1::FinishResponse> {
        let mut delivery =
            Delivery::of(request.into_inner(), || fastrand::f64() < self.settings.audit);
        if delivery.needs_preparing() {
            delivery = self.scheduler.peek(|it| it.prepare(delivery)).await?;
        }
        if delivery.needs_rules() {
            delivery = self.scheduler.urgent.run(|| delivery.checked()).await?;
        }
        self.scheduler.ask(move |it, now| it.finish(delivery, now)).await?;
        Ok(Response::new(v1::FinishResponse {}))
    }

    async fn heartbeat(
        &self,
        request: Request<v1::HeartbeatRequest>,
    ) -> Reply<v1::HeartbeatResponse> {
        let v1::HeartbeatRequest { session, attempts } = request.into_inner();
        self.scheduler
            .ask(move |it, now| it.heartbeat(session, &attempts, now))
            .await
            .map(Response::new)
    }

    async fn leave(&self, request: Request<v1::LeaveRequest>) -> Reply<v1::LeaveResponse> {
        self.scheduler.call(move |it, _| it.leave(request.get_ref().session)).await?;
        Ok(Response::new(v1::LeaveResponse {}))
    }
}
