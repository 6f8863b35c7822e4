//! A coordinator that hands a real worker just the work units that a test chooses.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use galley_engine::Ledger;
use galley_proto::v1::work_server::{Work, WorkServer};
use galley_proto::v1::{self, Item, ItemResult, SliceRef, Unit};
use galley_testbed::wait_until;
use tokio::runtime::Runtime;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

pub(crate) const QUICK: &str = "Begin Pieces White Kb6 Rh1 Black Ka8 Stipulation #1 End";
pub(crate) const ENDLESS: &str = "Begin InitialGameArray Stipulation #20 End";

/// A work unit of these tasks, with limits that no test reaches.
pub(crate) fn unit(attempt: u64, tasks: &[&str]) -> Unit {
    let item = |task: &&str| {
        let ledger = Ledger::new(task).unwrap();
        let slice = ledger.ready().next().unwrap().to_bytes();
        Item {
            slice: Some(SliceRef { slice, ..SliceRef::default() }),
            task: ledger.task().into(),
            sharing: None,
        }
    };
    let day = galley_proto::micros(Duration::from_hours(24));
    Unit {
        attempt,
        items: tasks.iter().map(item).collect(),
        item_budget_micros: day,
        budget_micros: day,
        deadline_micros: day,
        ..Unit::default()
    }
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) joined: Option<v1::JoinRequest>,
    pub(crate) heartbeats: usize,
    pub(crate) heartbeat_reply: v1::HeartbeatResponse,
    units: VecDeque<Unit>,
    finished: Vec<v1::FinishRequest>,
}

pub(crate) struct MockCoordinator {
    pub(crate) address: String,
    pub(crate) runtime: Runtime,
    service: Service,
}

impl MockCoordinator {
    pub(crate) fn start() -> MockCoordinator {
        let (runtime, service) = (Runtime::new().unwrap(), Service::default());
        let incoming =
            runtime.block_on(async { TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap() });
        let address = incoming.local_addr().unwrap().to_string();
        let work = WorkServer::new(service.clone());
        runtime.spawn(Server::builder().serve_with_incoming(work, incoming));
        MockCoordinator { address, runtime, service }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.service.state()
    }

    pub(crate) fn offer(&self, unit: Unit) {
        self.state().units.push_back(unit);
    }

    /// Waits for them.
    pub(crate) fn results_of(&self, attempt: u64) -> Vec<ItemResult> {
        wait_until("results", || {
            let state = self.state();
            state.finished.iter().find(|it| it.attempt == attempt).map(|it| it.results.clone())
        })
    }
}

#[derive(Clone, Default)]
struct Service(Arc<Mutex<State>>);

impl Service {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }
}

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl Work for Service {
    async fn self_test(&self, _: Request<v1::SelfTestRequest>) -> Reply<v1::SelfTestResponse> {
        Ok(v1::SelfTestResponse::default().into())
    }

    async fn join(&self, request: Request<v1::JoinRequest>) -> Reply<v1::JoinResponse> {
        self.state().joined = Some(request.into_inner());
        Ok(v1::JoinResponse { heartbeat_micros: 50_000 }.into())
    }

    async fn lease(&self, _: Request<v1::LeaseRequest>) -> Reply<v1::LeaseResponse> {
        tokio::time::sleep(Duration::from_millis(20)).await;
        Ok(v1::LeaseResponse { unit: self.state().units.pop_front() }.into())
    }

    async fn finish(&self, request: Request<v1::FinishRequest>) -> Reply<v1::FinishResponse> {
        self.state().finished.push(request.into_inner());
        Ok(v1::FinishResponse {}.into())
    }

    async fn heartbeat(&self, _: Request<v1::HeartbeatRequest>) -> Reply<v1::HeartbeatResponse> {
        let mut state = self.state();
        state.heartbeats += 1;
        Ok(state.heartbeat_reply.clone().into())
    }

    async fn leave(&self, _: Request<v1::LeaveRequest>) -> Reply<v1::LeaveResponse> {
        Ok(v1::LeaveResponse {}.into())
    }
}
