use chrono::{DateTime, Offset, TimeZone};
use chrono_tz::Tz;
use wasmtime::Result;

use crate::bindings::context::{CompanyNames, Host, ZoneSpan};
use crate::journal::{Fact, KIKI};
use crate::scenario::Call;
use crate::time::DAY;
use crate::world::{Answer, COMPANY, World};

/// No zone changes its offset and back within this time.
const STRIDE: i64 = 5 * DAY;

impl Host for World {
    fn company_id(&mut self) -> Result<String> {
        Ok(COMPANY.into())
    }

    fn company(&mut self) -> Answer<CompanyNames> {
        self.count_call()?;
        Ok(Ok(CompanyNames { name: "Acme".into(), prefix: "KIK".into() }))
    }

    fn has_logins(&mut self) -> Result<bool> {
        Ok(true)
    }

    fn now(&mut self) -> Result<i64> {
        Ok(self.clock.wall())
    }

    fn settings(&mut self) -> Answer<Option<String>> {
        self.serve(Call::SettingsRead, "", |world| Ok(Some(world.settings.text().into())))
    }

    fn zone_spans(&mut self, zone: String, start: i64, end: i64) -> Result<Option<Vec<ZoneSpan>>> {
        Ok(zone.parse().ok().and_then(|zone| spans(zone, start, end)))
    }

    fn log(&mut self, line: String) -> Result<()> {
        self.count_call()?;
        self.record(KIKI, None, format!("log: {line}"), Fact::Logged { line });
        Ok(())
    }
}

fn spans(zone: Tz, start: i64, end: i64) -> Option<Vec<ZoneSpan>> {
    let offset_at = |at: i64| {
        let utc = DateTime::from_timestamp_millis(at)?.naive_utc();
        Some(zone.offset_from_utc_datetime(&utc).fix().local_minus_utc())
    };
    let mut offset = offset_at(start)?;
    let mut spans = vec![ZoneSpan { start, offset_seconds: offset }];
    let mut before = start;
    while before < end {
        let mut after = end.min(before + STRIDE);
        if offset_at(after)? != offset {
            while after - before > 1 {
                let middle = before.midpoint(after);
                if offset_at(middle)? == offset { before = middle } else { after = middle }
            }
            offset = offset_at(after)?;
            spans.push(ZoneSpan { start: after, offset_seconds: offset });
        }
        before = after;
    }
    Some(spans)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_year_in_paris_changes_offset_at_the_two_official_instants() {
        let at = |text: &str| DateTime::parse_from_rfc3339(text).unwrap().timestamp_millis();
        let start = at("2026-01-01T00:00:00Z");
        let found = spans(Tz::Europe__Paris, start, at("2027-01-01T00:00:00Z")).unwrap();
        assert_eq!(
            found.iter().map(|span| (span.start, span.offset_seconds)).collect::<Vec<_>>(),
            [(start, 3600), (at("2026-03-29T01:00:00Z"), 7200), (at("2026-10-25T01:00:00Z"), 3600)]
        );
    }
}
