//! Tells a chat, or another program, of a run's result.

mod format;
mod message;
mod post;

use std::time::Duration;

pub(crate) use format::WebhookFormat;
use message::Message;
pub(crate) use post::check_webhook;
use post::{Failure, post};

use crate::store::{RunRecord, ScheduleRecord};

/// The seconds between the attempts, unless the service asks for more.
const PAUSES: [u64; 4] = [1, 4, 15, 40];

/// The schedule's next run waits for the webhook, so no service may hold it up for longer.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// Posts a run's result if the schedule has a webhook, and returns whether it was delivered, as
/// text for the run's history.
pub(super) async fn tell(schedule: &ScheduleRecord, run: &RunRecord) -> Option<String> {
    let url = schedule.webhook.as_deref()?;
    let format = schedule.webhook_format.unwrap_or_else(|| WebhookFormat::of(url));
    let message = Message::new(format, &schedule.name, run);
    let mut pauses = PAUSES.into_iter().map(Duration::from_secs);
    loop {
        let (url, message) = (url.to_owned(), message.clone());
        let Failure { cause, retry_after } =
            match tokio::task::spawn_blocking(move || post(&url, &message)).await {
                Ok(Ok(())) => return Some("delivered".into()),
                Ok(Err(failure)) => failure,
                Err(error) => Failure::lasting(error.to_string()),
            };
        tracing::warn!(schedule = schedule.name, cause, "the webhook failed");
        match retry_after.zip(pauses.next()).map(|(asked, usual)| asked.max(usual)) {
            Some(pause) if pause <= LONGEST_PAUSE => tokio::time::sleep(pause).await,
            Some(pause) => {
                let seconds = pause.as_secs();
                return Some(format!("not delivered: {cause}, and asked to wait {seconds} s"));
            }
            None => return Some(format!("not delivered: {cause}")),
        }
    }
}
