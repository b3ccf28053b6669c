//! What carries on where.

use crate::{
    failure::Kind,
    names::name,
    recovery::{
        company::Company,
        diagnosis::Evidence,
        fallback::{End, Fallback},
        incidents::Incident,
    },
    references,
    text::{count, few},
};

const ISSUES_NAMED: usize = 5;

/// In place of advice, while fallbacks see to an incident.
pub fn nothing_is_needed(incident: &Incident) -> String {
    match incident.evidence() {
        Evidence::Failing(it) if it.kinds == [Kind::Login] => format!(
            "Nothing is needed for this work. {} can work again once its login is renewed, and Kiki then puts everything back.",
            name(incident.trouble.agent)
        ),
        _ => "Nothing is needed. Kiki tests whether the failure is over, and then puts everything back.".into(),
    }
}

/// One sentence for each spare that has some of the incident's work now.
pub fn carried_on(company: &Company, incident: &Incident) -> Option<String> {
    let sentences = by_spare(company, incident).into_iter().filter_map(|stays| {
        let (spare, is_proven) =
            (stays[0].spare.name(company.agents), stays.iter().any(|it| it.is_proven));
        let going = Vec::from_iter(stays.iter().filter(|it| it.stay.goes_on()));
        let names = going.iter().map(|it| references::to(&it.subject.identifier));
        let names = few(names, going.len(), ISSUES_NAMED, ", ");
        Some(match going.len() {
            0 => return None,
            _ if !is_proven => format!("Kiki is trying {spare} on {names}."),
            1 => format!("{names} carries on with {spare}."),
            _ => format!("{names} carry on with {spare}."),
        })
    });
    Some(Vec::from_iter(sentences).join(" ")).filter(|text| !text.is_empty())
}

/// What has run on each spare and left it, and why it has failed. Each sentence has a space before it.
pub fn outcomes(company: &Company, incident: &Incident) -> String {
    let sentences = by_spare(company, incident).into_iter().flat_map(|stays| {
        let spare = stays[0].spare.name(company.agents);
        // An issue that has left the listing may be done, cancelled or private.
        let left = stays.iter().filter(|it| it.stay.end == Some(End::Closed));
        let ran = Some(left.filter(|it| it.is_proven && it.stay.is_applied).count());
        let failure = stays.iter().rev().find_map(|it| match &it.stay.end {
            Some(End::Failed { why, .. }) => Some((references::to(&it.subject.identifier), why)),
            _ => None,
        });
        [
            ran.filter(|it| *it > 0)
                .map(|it| format!(" With {spare}, {} ran.", count(it, "issue"))),
            failure.map(|(issue, why)| format!(" With {spare}, {issue} got nowhere. {why}")),
        ]
    });
    sentences.flatten().collect()
}

fn by_spare<'a>(company: &'a Company, incident: &'a Incident) -> Vec<Vec<&'a Fallback>> {
    let mut groups: Vec<Vec<&Fallback>> = Vec::new();
    for stay in incident.falling_back.iter().flat_map(|it| company.fallbacks.of_agent(&it.id)) {
        match groups.iter_mut().find(|group| group[0].spare == stay.spare) {
            Some(group) => group.push(stay),
            None => groups.push(vec![stay]),
        }
    }
    groups
}
