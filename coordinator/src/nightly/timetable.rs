use std::time::Duration;

use croner::Cron;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// The times of a cron expression, on the clocks of one time zone.
pub(crate) struct Timetable(Cron, TimeZone);

impl Timetable {
    pub(crate) fn new(cron: &str, time_zone: &str) -> Result<Timetable, String> {
        let times =
            cron.parse().map_err(|error| format!("`{cron}` is no cron expression: {error}"));
        let zone = TimeZone::get(time_zone)
            .map_err(|_| format!("`{time_zone}` is no time zone, such as UTC or Europe/Berlin"));
        Ok(Timetable(times?, zone?))
    }

    /// The next time after the given one. Both count from the Unix epoch.
    pub(crate) fn next_after(&self, now: Duration) -> Option<Duration> {
        let now = Timestamp::from_second(now.as_secs().try_into().ok()?).ok()?;
        let next =
            self.0.find_next_occurrence(&now.to_zoned_datetime(self.1.clone()), false).ok()?;
        next.timestamp().as_second().try_into().ok().map(Duration::from_secs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nightly_time_comes_once_a_night_when_the_clocks_change() {
        let next = |after: &str| {
            let after =
                humantime::parse_rfc3339(after).unwrap().duration_since(std::time::UNIX_EPOCH);
            let next =
                Timetable::new("30 2 * * *", "Europe/Berlin").unwrap().next_after(after.unwrap());
            humantime::format_rfc3339(std::time::UNIX_EPOCH + next.unwrap()).to_string()
        };
        assert_eq!(next("2026-01-10T01:30:00Z"), "2026-01-11T01:30:00Z");
        assert_eq!(next("2026-07-10T01:30:00Z"), "2026-07-11T00:30:00Z");
        // Half past two is skipped on 29 March, and comes twice on 25 October.
        assert_eq!(next("2026-03-28T01:30:00Z"), "2026-03-29T01:00:00Z");
        assert_eq!(next("2026-10-24T00:30:00Z"), "2026-10-25T00:30:00Z");
        assert_eq!(next("2026-10-25T00:30:00Z"), "2026-10-26T01:30:00Z");
        assert_eq!(next("2026-10-25T01:10:00Z"), "2026-10-26T01:30:00Z");
    }
}
