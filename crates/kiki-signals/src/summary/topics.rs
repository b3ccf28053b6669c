//! The team's tools, and the words and tools that set each channel apart.

use std::collections::BTreeMap;

use super::{Evidence, Finding, History, Pattern};
use crate::{
    Profile,
    profile::{
        ChannelDays,
        day::{Day, Terms},
    },
};

const MAX_TEAM_TOOLS: usize = 6;
const MAX_CHANNELS: usize = 20;
const MAX_CHANNEL_WORDS: usize = 5;
const MAX_CHANNEL_TOOLS: usize = 3;
/// How many times more often a channel must use a term than the others do.
const MIN_LIFT: f64 = 3.0;

/// How often terms were used, and in how many messages they could have been.
#[derive(Default)]
struct Usage<'a> {
    terms: BTreeMap<&'a str, Evidence>,
    messages: Evidence,
}

impl<'a> Usage<'a> {
    fn of(channels: &[&'a ChannelDays], history: &History, terms: fn(&Day) -> &Terms) -> Self {
        let mut usage = Self::default();
        for (number, day) in channels.iter().flat_map(|channel| &channel.days) {
            let weight = history.weight(*number);
            usage.messages.add(day.messages(), weight);
            for (term, count) in terms(day) {
                usage.terms.entry(term).or_default().add(*count, weight);
            }
        }
        usage
    }

    /// The commonest terms that have enough evidence, and the evidence of the rarest, which is
    /// what holds for each of them.
    fn commonest(&self, limit: usize, keep: &dyn Fn(&str) -> bool) -> (Vec<String>, Evidence) {
        let mut best: Vec<(&str, Evidence)> = Vec::new();
        for (term, seen) in self.terms.iter().filter(|(term, seen)| seen.is_enough() && keep(term))
        {
            best.insert(
                best.partition_point(|(_, more)| more.weight >= seen.weight),
                (term, *seen),
            );
            best.truncate(limit);
        }
        let rarest = best
            .iter()
            .min_by_key(|(_, seen)| seen.count)
            .map(|(_, seen)| *seen)
            .unwrap_or_default();
        (best.into_iter().map(|(term, _)| term.to_owned()).collect(), rarest)
    }

    fn distinctive(&self, team: &Self, limit: usize) -> (Vec<String>, Evidence) {
        let other_messages = team.messages.weight - self.messages.weight;
        self.commonest(limit, &|term| {
            let (here, in_all) = (self.terms[term].weight, team.terms[term].weight);
            here * other_messages >= MIN_LIFT * (in_all - here) * self.messages.weight
        })
    }
}

pub(super) fn patterns(profile: &Profile, history: &History) -> Vec<Pattern> {
    let channels: Vec<_> = profile.channels.values().collect();
    let tools_of = |channels: &[_]| Usage::of(channels, history, |day| &day.tools);
    let words_of = |channels: &[_]| Usage::of(channels, history, |day| &day.words);
    let (team_tools, team_words) = (tools_of(&channels), words_of(&channels));

    let mut patterns: Vec<Pattern> = Vec::new();
    for channel in &channels {
        let usage = words_of(&[channel]);
        let (words, of_word) = usage.distinctive(&team_words, MAX_CHANNEL_WORDS);
        let (tools, of_tool) = tools_of(&[channel]).distinctive(&team_tools, MAX_CHANNEL_TOOLS);
        let found = [of_word, of_tool].into_iter().filter(|seen| seen.count > 0);
        let seen = found.min_by_key(|seen| seen.count).unwrap_or_default();
        let finding = Finding::Topics { channel: channel.name.clone(), tools, words };
        if let Some(pattern) = seen.supports(finding, usage.messages) {
            patterns.insert(patterns.partition_point(|busier| busier.of >= pattern.of), pattern);
            patterns.truncate(MAX_CHANNELS);
        }
    }
    let (tools, seen) = team_tools.commonest(MAX_TEAM_TOOLS, &|_| true);
    seen.supports(Finding::Tools { tools }, team_tools.messages)
        .into_iter()
        .chain(patterns)
        .collect()
}
