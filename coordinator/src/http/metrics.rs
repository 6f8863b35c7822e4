//! The health check and Prometheus's metrics. They show counts only, and need no token.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use crate::scheduler_thread::SchedulerHandle;

/// Healthy means that the scheduler answers, and that its store takes commits.
pub(super) async fn health(
    State(scheduler): State<SchedulerHandle>,
) -> Result<&'static str, StatusCode> {
    scheduler.call(|_, _| "ok\n").await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
}

pub(super) async fn metrics(
    State(scheduler): State<SchedulerHandle>,
) -> Result<impl IntoResponse, StatusCode> {
    let snapshot = scheduler.call(|scheduler, _| (scheduler.gauges(), scheduler.counters)).await;
    let (now, total) = snapshot.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    let gauges = [
        ("jobs_running", "Jobs that have not ended", now.jobs as u64),
        ("problems_pending", "Entries without a final verdict", now.problems),
        ("backlog", "Threads that the running jobs could use", now.backlog),
        ("searches_ready", "Open searches with a slice to hand out", now.ready_searches as u64),
        ("slices_open", "Slices of open searches that have no result", now.open_slices as u64),
        ("units_running", "Work units that workers hold", now.leases as u64),
        ("workers", "Workers that have joined", now.workers as u64),
        ("worker_threads", "Their threads", now.threads as u64),
        ("workers_distrusted", "Workers that an audit has shut out", now.distrusted as u64),
        ("workers_shut_out", "Workers that are distrusted or kept failing", now.shut_out as u64),
        ("audits_pending", "Results that are waiting to be checked", now.audits as u64),
    ];
    let counters = [
        ("results", "Results of slices that were recorded", total.results),
        ("results_stale", "Results that came late or twice", total.stale_results),
        ("unit_failures", "Slices that a worker could not run", total.failures),
        ("leases_lost", "Leases that ended without a result", total.lost_leases),
        ("audits_passed", "Audits that confirmed a result", total.audits_passed),
        ("audits_disputed", "Audits that found otherwise", total.audits_disputed),
        ("audits_dropped", "Audits for which there was no other worker", total.audits_dropped),
        ("jobs_ended", "Jobs that have ended", total.jobs_ended),
    ];
    let mut registry = Registry::with_prefix("galley");
    for (name, help, value) in gauges {
        registry.register(name, help, ConstGauge::new(value.cast_signed()));
    }
    for (name, help, value) in counters {
        registry.register(name, help, ConstCounter::new(value));
    }
    let mut text = String::new();
    let encoded = prometheus_client::encoding::text::encode(&mut text, &registry);
    encoded.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
