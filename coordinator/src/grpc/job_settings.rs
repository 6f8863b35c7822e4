//! Checks what a client asks of a job, and fills in the defaults.

use std::time::Duration;

use galley_engine::Strictness;
use galley_proto::v1::submit_request::Part;
use tonic::Status;

use crate::intake;
use crate::store::JobSettings;

/// Reads a job's settings from the first message of its upload.
pub(crate) fn checked(first: Option<Part>, traceparent: String) -> Result<JobSettings, Status> {
    let Some(Part::Settings(given)) = first else {
        return Err(Status::invalid_argument("a job starts with its settings"));
    };
    let within = |name: &str, value: u64, default: u64, most: u64| match value {
        0 => Ok(default),
        _ if value <= most => Ok(value),
        _ => Err(Status::invalid_argument(format!("{name} is above the limit of {most}"))),
    };
    let mut strictness = Strictness::default();
    let default_cap = strictness.most_solutions as u64;
    strictness.most_solutions =
        within("the cap on solutions", given.max_solutions.into(), default_cap, 100_000)? as usize;
    strictness.promotion_choice_is_fault = given.promotion_choice_is_fault;
    let day = 24 * 3600 * 1_000_000;
    let unit_budget =
        within("the work unit budget in microseconds", given.unit_budget_micros, 1_000_000, day)?;
    let settings = JobSettings {
        name: given.name.chars().filter(|it| !it.is_control()).take(200).collect(),
        request_id: given.request_id.chars().take(200).collect(),
        time_limit: given.time_limit_micros.map(Duration::from_micros),
        unit_budget: Duration::from_micros(unit_budget),
        adapts_budget: given.unit_budget_micros == 0,
        fresh: given.fresh,
        cross_check: given.cross_check,
        adds_time: false,
        rulebook: given.rulebook,
        stipulation: given.stipulation,
        priority: within("the priority", given.priority.into(), 10, 100)? as u32,
        strictness,
        traceparent,
    };
    intake::read_options(&settings).map(|_| settings)
}
