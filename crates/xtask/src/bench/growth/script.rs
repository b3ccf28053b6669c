//! A scenario that is written step by step, and the hooks of it that are measured.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bench::simulator::Simulator;

pub const MINUTE: u64 = 60;

pub struct Script {
    pub about: String,
    name: String,
    scenario: Value,
    steps: Vec<Value>,
    /// Seconds between two runs of each job.
    period: u64,
    /// Seconds since the start.
    now: u64,
    measured: Vec<Measured>,
}

struct Measured {
    at: u64,
    hook: &'static str,
    route: Option<&'static str>,
    what: String,
    /// Words of the timeline which prove that the hook did that.
    proof: &'static str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Used {
    pub fuel: f64,
    pub calls: f64,
    pub state_bytes: f64,
}

impl Script {
    pub fn new(name: String, about: String, period: u64, scenario: Value) -> Self {
        Self { about, name, scenario, steps: Vec::new(), period, now: 0, measured: Vec::new() }
    }

    pub fn step(&mut self, mut step: Value) {
        step["at"] = format!("{}s", self.now).into();
        self.steps.push(step);
    }

    /// Until just after the next time that is a multiple of this many seconds.
    pub fn wait_for(&mut self, seconds: u64) {
        self.now = (self.now + 1).next_multiple_of(seconds) + 1;
    }

    /// Lets each job run this often, unmeasured.
    pub fn pass(&mut self, runs: usize) {
        (0..runs).for_each(|_| self.wait_for(self.period));
    }

    /// Measures the next run of a job.
    pub fn job(&mut self, job: &'static str, what: &str, proof: &'static str) {
        self.pass(1);
        let what = format!("job {job}: {what}");
        self.measured.push(Measured { at: self.now - 1, hook: job, route: None, what, proof });
    }

    /// Measures the hook that a step causes.
    pub fn event(&mut self, hook: &'static str, what: &str, step: Value, proof: &'static str) {
        self.now += 1;
        self.step(step);
        let what = format!("event {hook}: {what}");
        self.measured.push(Measured { at: self.now, hook, route: None, what, proof });
        self.now += 1;
    }

    /// Measures a request, which must be answered with 200 unless it names its `status`.
    pub fn request(&mut self, route: &'static str, what: &str, mut request: Value) {
        request["route"] = route.into();
        request["status"] = request.get("status").cloned().unwrap_or(200.into());
        self.requests(&[route], what, json!({ "request": request }));
    }

    pub fn plain_requests(&mut self, routes: &[&'static str]) {
        routes.iter().for_each(|route| self.request(route, "", json!({})));
    }

    /// Measures the requests that a step makes.
    pub fn requests(&mut self, routes: &[&'static str], what: &str, step: Value) {
        self.now += 1;
        self.step(step);
        self.measured.extend(routes.iter().map(|route| Measured {
            at: self.now,
            hook: "request",
            route: Some(route),
            what: format!("route {route}{}{what}", if what.is_empty() { "" } else { ": " }),
            proof: "",
        }));
        self.now += 1;
    }

    pub fn measures(&self, hook: &str, route: Option<&str>) -> bool {
        self.measured.iter().any(|it| it.hook == hook && it.route == route)
    }

    pub fn measure(&self, simulator: &Simulator) -> Result<Vec<(&str, Used)>> {
        let mut scenario = self.scenario.clone();
        scenario["steps"] = self.steps.clone().into();
        scenario["hostRecovery"] = false.into();
        let times = [("until", self.now), ("heartbeat", self.period), ("jobInterval", self.period)];
        times.into_iter().for_each(|(key, seconds)| scenario[key] = format!("{seconds}s").into());
        let (report, _) = simulator.replay(&self.name, &scenario)?;
        ensure!(report["invalidSettings"].is_null(), "{}", report["invalidSettings"]);
        let found = self.measured.iter().map(|it| {
            let used = it.used_in(&report).with_context(|| format!("{}, {}", self.name, it.what));
            Ok((it.what.as_str(), used?))
        });
        found.collect()
    }
}

impl Measured {
    fn used_in(&self, report: &Value) -> Result<Used> {
        let at_its_time = |list: &str| {
            let all = report.pointer(list).and_then(Value::as_array).into_iter().flatten();
            all.filter(|it| it["ms"] == self.at * 1000)
        };
        let said = Vec::from_iter(at_its_time("/timeline").filter_map(|it| it["text"].as_str()));
        let said = said.join("\n");
        let has_failed = said.contains(&format!("{} fails:", self.hook));
        ensure!(said.contains(self.proof) && !has_failed, "it did not happen, but this:\n{said}");
        let is_it = |it: &&Value| it["hook"] == self.hook && it["route"].as_str() == self.route;
        let used = at_its_time("/stats/each").find(is_it).context("the hook did not run")?;
        Ok(Used::deserialize(used)?)
    }
}
