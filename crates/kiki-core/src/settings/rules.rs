//! What a setting must be beyond its type, alone or together with others.

use std::net::IpAddr;

use super::{Invalid, Proposals, Slack};

/// Each rule is whether it holds, its field and what to say if it does not.
fn broken<const N: usize>(rules: [(bool, &str, &str); N]) -> Vec<Invalid> {
    let broken = rules.into_iter().filter(|(holds, ..)| !holds);
    broken.map(|(_, field, reason)| Invalid::new(field, reason)).collect()
}

pub(super) fn paperclip_url(url: &Option<String>) -> Vec<Invalid> {
    let is_valid = url.as_deref().is_none_or(|url| web_host(url).is_some());
    broken([(is_valid, "paperclipUrl", "write it like https://paperclip.example.com")])
}

pub(super) fn slack(slack: &Slack) -> Vec<Invalid> {
    let (proxy, certificates) = (slack.proxy_url.as_deref(), slack.ca_certificates.as_deref());
    let is_private = web_host(&slack.api_url).is_some_and(|host| {
        slack.api_url.starts_with("https:") || (is_loopback(host) && proxy.is_none())
    });
    broken([
        (is_private, "slack.apiUrl", "it must be https, or http on loopback with no proxy"),
        (
            proxy.is_none_or(|url| !url.contains('@')),
            "slack.proxyUrl",
            "every member can read this address, so give the user and password as the Proxy login",
        ),
        (
            proxy.is_none_or(|url| web_host(url).is_some()),
            "slack.proxyUrl",
            "write it like http://proxy.example.com:3128",
        ),
        (
            certificates.is_none_or(is_pem),
            "slack.caCertificates",
            "paste the whole PEM file, from -----BEGIN CERTIFICATE----- to the last line",
        ),
    ])
}

pub(super) fn proposals(proposals: &Proposals) -> Vec<Invalid> {
    if !proposals.enabled {
        return Vec::new();
    }
    let required = "it is required when proposals are on";
    broken([
        (proposals.po_agent_id.is_some(), "proposals.poAgentId", required),
        (proposals.project_id.is_some(), "proposals.projectId", required),
        (
            proposals.channel.is_none() || !proposals.approvers.is_empty(),
            "proposals.approvers",
            "a channel needs approvers: give Slack user ids, or * for any full member",
        ),
    ])
}

/// The host of an http or https address that also fits in a Slack link.
fn web_host(url: &str) -> Option<&str> {
    let address = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    let authority = address.split(['/', '?', '#']).next()?;
    let host = match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => {
            port.parse::<u16>().map(|_| host).ok()?
        }
        _ => authority,
    };
    let fits_a_link = !url.contains(|c: char| c.is_whitespace() || "<>|".contains(c));
    (fits_a_link && !host.is_empty()).then_some(host)
}

fn is_pem(text: &str) -> bool {
    let has_line = |wanted| text.lines().any(|line| line.trim_end() == wanted);
    has_line("-----BEGIN CERTIFICATE-----") && has_line("-----END CERTIFICATE-----")
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
