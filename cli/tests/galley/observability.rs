use std::sync::{Arc, Mutex};

use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::{
    TraceService, TraceServiceServer,
};
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use opentelemetry_proto::tonic::trace::v1::Span;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Endpoint, Server};
use tonic::{Request, Response, Status};
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;

use crate::site;

#[derive(Clone, Default)]
pub(crate) struct Collector(pub(crate) Arc<Mutex<Vec<Span>>>);

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        let scopes = request.into_inner().resource_spans.into_iter().flat_map(|it| it.scope_spans);
        self.0.lock().unwrap().extend(scopes.flat_map(|scope| scope.spans));
        Ok(Response::new(Default::default()))
    }
}

#[tokio::test(flavor = "multi_thread")]
#[cfg_attr(windows, ignore = "only SIGTERM makes the servers send their last spans")]
async fn one_trace_runs_from_the_client_through_the_coordinator_to_the_worker() {
    let (site, collector) = (site(), Collector::default());
    let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let otlp = format!("--otlp http://{}", incoming.local_addr().unwrap());
    tokio::spawn(
        Server::builder().serve_with_incoming(TraceServiceServer::new(collector.clone()), incoming),
    );

    let mut coordinator = site.coordinator("state", &otlp);
    let mut worker = site.worker(&coordinator.url(), &otlp);
    site.run(&format!(
        "galley verify endless.inp --time-limit 1ms --coordinator {} {otlp}",
        coordinator.url()
    ))
    .expect(3);
    for process in [&mut worker, &mut coordinator.process] {
        process.stop();
    }

    let spans = collector.0.lock().unwrap();
    let parent = |child: &&Span| {
        spans.iter().find(|it| it.span_id == child.parent_span_id && it.trace_id == child.trace_id)
    };
    let leaf = spans.iter().find(|span| span.name == "run" && !span.parent_span_id.is_empty());
    let names: Vec<_> =
        std::iter::successors(leaf, parent).map(|span| span.name.as_str()).collect();
    assert_eq!(names, ["run", "unit", "problem", "job", "verify"]);
}

#[tokio::test]
async fn health_metrics_and_reflection_answer_without_a_token() {
    let site = site();
    let coordinator = site.coordinator("state", "--worker-token one --client-token other");
    assert!(coordinator.get("/healthz").starts_with("HTTP/1.0 200"));
    assert!(coordinator.get("/elsewhere").starts_with("HTTP/1.0 404"));
    assert_eq!(coordinator.metric("problems_pending"), 0);

    let channel = Endpoint::from_shared(coordinator.url()).unwrap().connect().await.unwrap();
    let health = HealthClient::new(channel.clone())
        .check(tonic_health::pb::HealthCheckRequest::default())
        .await;
    assert_eq!(health.unwrap().into_inner().status, tonic_health::ServingStatus::Serving as i32);

    let request = ServerReflectionRequest {
        message_request: Some(MessageRequest::ListServices(String::new())),
        ..Default::default()
    };
    let mut replies = ServerReflectionClient::new(channel)
        .server_reflection_info(tokio_stream::once(request))
        .await
        .unwrap();
    let services = format!("{:?}", replies.get_mut().message().await.unwrap());
    assert!(
        ["Jobs", "Cluster", "Work"].iter().all(|it| services.contains(&format!("galley.v1.{it}")))
    );
}
