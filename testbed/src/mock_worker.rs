use galley_engine::{Budget, Memory, Slice, VERSION};
use galley_plumbing::{Connection, Credentials};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::work_client::WorkClient;
use galley_proto::v1::{self, Item, ItemResult};
use tonic::Status;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;

/// A worker that speaks the real protocol, and whose answers are up to the caller.
#[derive(Clone)]
pub struct MockWorker {
    client: WorkClient<InterceptedService<Channel, Credentials>>,
    session: u64,
}

impl MockWorker {
    /// What the engine says of an item.
    pub fn honest(item: &Item, budget: Budget) -> Vec<u8> {
        let slice = Slice::from_bytes(&item.slice.as_ref().unwrap().slice).unwrap();
        slice.run(&item.task, &Memory::new(1 << 20), budget).unwrap().to_bytes()
    }

    /// An answer that fits any item: there is nothing in it.
    pub fn nothing_found() -> Vec<u8> {
        let ledger =
            galley_engine::Ledger::new("Begin Pieces White Ka1 Black Kh8 Stip #1 End").unwrap();
        let slice = ledger.ready().next().unwrap();
        slice.run(ledger.task(), &Memory::new(0), Budget::default()).unwrap().to_bytes()
    }

    /// An answer that fits any item and takes no time: it has paused where it began.
    pub fn paused(item: &Item) -> Vec<u8> {
        let (no_solutions, paused, decided, no_shortage, no_keys) = (0, 2, 0, 0, 0);
        let slice = &item.slice.as_ref().unwrap().slice;
        [&[no_solutions, paused], &slice[..], &[decided, no_shortage, no_keys]].concat()
    }

    /// Joins with the right engine and right answers to the self-test.
    pub async fn join(url: &str, name: &str) -> Result<MockWorker, Status> {
        MockWorker::join_with_threads(url, name, 1).await
    }

    /// Like [`MockWorker::join`], and claims to have so many threads.
    pub async fn join_with_threads(
        url: &str,
        name: &str,
        threads: u32,
    ) -> Result<MockWorker, Status> {
        let honest = |item: &_| MockWorker::honest(item, Budget::default());
        MockWorker::apply(url, (name, threads), VERSION, honest).await
    }

    /// Tries to join with any engine version and any answers to the self-test.
    pub async fn join_as(
        url: &str,
        name: &str,
        engine: &str,
        answer: impl Fn(&Item) -> Vec<u8>,
    ) -> Result<MockWorker, Status> {
        MockWorker::apply(url, (name, 1), engine, answer).await
    }

    async fn apply(
        url: &str,
        (name, threads): (&str, u32),
        engine: &str,
        answer: impl Fn(&Item) -> Vec<u8>,
    ) -> Result<MockWorker, Status> {
        let mut client =
            WorkClient::new(Connection::to(url, &Default::default()).unwrap().service());
        let test = client.self_test(v1::SelfTestRequest { engine: engine.into() }).await?;
        let (session, self_test) = (fastrand::u64(..), results(&test.get_ref().items, 0, answer));
        client
            .join(v1::JoinRequest {
                session,
                name: name.into(),
                engine: engine.into(),
                threads,
                self_test,
                ..Default::default()
            })
            .await?;
        Ok(MockWorker { client, session })
    }

    /// Leaves without blame.
    pub async fn leave(mut self) -> Result<(), Status> {
        self.client.leave(v1::LeaveRequest { session: self.session }).await.map(drop)
    }

    /// Waits a few seconds for a work unit.
    pub async fn lease(&mut self) -> Result<Option<v1::Unit>, Status> {
        Ok(self.client.lease(v1::LeaseRequest { session: self.session }).await?.into_inner().unit)
    }

    /// Answers a work unit, and returns once the answer is stored.
    pub async fn finish(
        &mut self,
        unit: &v1::Unit,
        answer: impl Fn(&Item) -> Vec<u8>,
    ) -> Result<(), Status> {
        let results = results(&unit.items, unit.item_budget_micros, answer);
        let request = v1::FinishRequest {
            session: self.session,
            attempt: unit.attempt,
            job: unit.job,
            results,
        };
        self.client.finish(request).await.map(drop)
    }
}

fn results(items: &[Item], micros: u64, answer: impl Fn(&Item) -> Vec<u8>) -> Vec<ItemResult> {
    let result = |item: &Item| ItemResult {
        slice: item.slice.clone(),
        micros,
        outcome: Some(Outcome::Progress(answer(item))),
        ..Default::default()
    };
    items.iter().map(result).collect()
}
