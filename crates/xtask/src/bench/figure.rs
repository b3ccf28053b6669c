//! One measured number, and the target that it is held to.

use std::fmt;

pub struct Figure {
    measure: String,
    value: f64,
    unit: &'static str,
    target: Option<Target>,
}

struct Target {
    relation: &'static str,
    bound: f64,
    met: bool,
}

impl Figure {
    pub fn new(measure: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { measure: measure.into(), value, unit, target: None }
    }

    pub fn under(self, bound: f64) -> Self {
        self.held_to("under", bound, f64::lt)
    }

    pub fn at_most(self, bound: f64) -> Self {
        self.held_to("at most", bound, f64::le)
    }

    pub fn at_least(self, bound: f64) -> Self {
        self.held_to("at least", bound, f64::ge)
    }

    pub fn holds(&self) -> bool {
        self.target.as_ref().is_none_or(|target| target.met)
    }

    fn held_to(self, relation: &'static str, bound: f64, meets: fn(&f64, &f64) -> bool) -> Self {
        Self { target: Some(Target { relation, bound, met: meets(&self.value, &bound) }), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { measure, value, unit, target } = self;
        let decimals = if *value < 100.0 && value.fract() != 0.0 { 2 } else { 0 };
        write!(f, "{measure:<52} {value:>10.decimals$} ")?;
        let Some(Target { relation, bound, met }) = target else { return f.write_str(unit) };
        write!(f, "{unit:<6} {} {relation} {bound}", if *met { "ok:" } else { "MISSED:" })
    }
}

/// Repeated measurements of one thing.
#[derive(Default, serde::Deserialize)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    /// Not a number, which meets no target, if there are none.
    pub fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted.get(sorted.len() / 2).copied().unwrap_or(f64::NAN)
    }

    pub fn most(&self) -> f64 {
        self.0.iter().copied().fold(f64::NAN, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_past_its_target_is_shown_as_missed() {
        let figure = Figure::new("Size", 1.5, "MB").under(1.5);
        assert!(!figure.holds());
        assert!(figure.to_string().ends_with("1.50 MB     MISSED: under 1.5"), "{figure}");
    }

    #[test]
    fn no_samples_meet_no_target() {
        let none = Samples::default();
        assert!(!Figure::new("Median", none.median(), "ms").under(1000.0).holds());
        assert!(!Figure::new("Slowest", none.most(), "ms").under(1000.0).holds());
    }
}
