//! Logs on stderr, and traces that join up across processes.

use std::collections::HashMap;
use std::io::IsTerminal;

use anyhow::{Context, Result};
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{WithExportConfig, WithTonicConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tonic::transport::{ClientTlsConfig, Uri};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

/// The flags for logs and traces.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Logs and traces")]
pub struct TelemetryArgs {
    /// What to log, such as `warn` or `galley=debug`
    #[arg(long, env = "GALLEY_LOG", value_name = "FILTER")]
    log: Option<String>,
    /// The form of log lines
    #[arg(
        long,
        env = "GALLEY_LOG_FORMAT",
        value_enum,
        default_value = "text",
        value_name = "FORM"
    )]
    log_format: LogFormat,
    /// Export traces to this OTLP/gRPC collector, such as http://127.0.0.1:4317
    #[arg(long, env = "GALLEY_OTLP", value_name = "URL")]
    otlp: Option<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// Keeps the exporter alive until [`Telemetry::finish`].
pub struct Telemetry(Option<SdkTracerProvider>);

impl TelemetryArgs {
    /// Installs the process's subscriber. Needs a tokio runtime if traces are exported.
    pub fn start(&self, program: &'static str, default_filter: &str) -> Result<Telemetry> {
        let filter = EnvFilter::try_new(self.log.as_deref().unwrap_or(default_filter));
        let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
        // It would report a failed write on stderr too, and so panic once the window is closed.
        let logs = logs.log_internal_errors(false);
        let logs = match self.log_format {
            LogFormat::Text => logs.with_ansi(shows_colours()).boxed(),
            LogFormat::Json => logs.json().boxed(),
        };
        let provider = self.otlp.as_ref().map(|url| exporter(program, url)).transpose()?;
        let traces = provider.as_ref().map(|provider| {
            let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer(program));
            layer.with_filter(EnvFilter::new("galley=debug"))
        });
        let logs = logs.with_filter(filter.context("--log is not a valid filter")?);
        tracing_subscriber::registry().with(logs).with(traces).try_init()?;
        Ok(Telemetry(provider))
    }
}

/// The older console of Windows prints the codes for colours as text until it is told otherwise.
fn shows_colours() -> bool {
    std::io::stderr().is_terminal() && anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
}

fn exporter(program: &'static str, url: &str) -> Result<SdkTracerProvider> {
    let mut exporter = opentelemetry_otlp::SpanExporter::builder().with_tonic().with_endpoint(url);
    if url.parse::<Uri>().is_ok_and(|url| url.scheme_str() == Some("https")) {
        exporter = exporter.with_tls_config(ClientTlsConfig::new().with_native_roots());
    }
    Ok(SdkTracerProvider::builder()
        .with_batch_exporter(exporter.build().context("--otlp is not a usable URL")?)
        .with_resource(Resource::builder().with_service_name(program).build())
        .build())
}

impl Telemetry {
    /// Sends the last spans. A collector that is down costs them, and nothing else.
    pub async fn finish(self) {
        if let Some(provider) = self.0 {
            drop(tokio::task::spawn_blocking(move || provider.shutdown()).await);
        }
    }
}

/// The W3C name of a span, if traces are being exported.
pub fn traceparent(span: &Span) -> Option<String> {
    let mut carrier = HashMap::new();
    TraceContextPropagator::new().inject_context(&span.context(), &mut carrier);
    carrier.remove("traceparent")
}

/// Makes a new span the child of one in another process.
pub fn continue_trace(span: Span, traceparent: &str) -> Span {
    if !traceparent.is_empty() {
        let carrier = HashMap::from([("traceparent".to_owned(), traceparent.to_owned())]);
        // It fails only where nothing is exported.
        drop(span.set_parent(TraceContextPropagator::new().extract(&carrier)));
    }
    span
}
