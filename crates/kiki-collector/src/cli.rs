//! The command line. Tokens come only from the environment, where `ps` does not show them.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use chrono_tz::{TZ_VARIANTS, Tz};
use clap::{Args, Parser, builder::NonEmptyStringValueParser};

use crate::{failure::Failure, push::Kiki, selection::Selection};

/// Reads Slack history into a patch for Kiki's company profile.
#[derive(Parser)]
#[command(name = "kiki-collector", version, after_help = AFTER_HELP)]
pub enum Command {
    /// Reads a Slack export, zip or folder.
    Export {
        /// The zip that Slack made, or the folder that it was unpacked into.
        path: PathBuf,
        #[command(flatten)]
        channels: Channels,
        #[command(flatten)]
        output: Output,
    },
    /// Reads live Slack with the token in SLACK_BOT_TOKEN.
    Slack {
        /// How far back to read, rounded back to midnight UTC.
        #[arg(long, default_value = DEFAULT_SINCE, value_name = "DURATION", value_parser = duration)]
        since: Duration,
        #[command(flatten)]
        channels: Channels,
        #[command(flatten)]
        output: Output,
    },
    /// Serves the same as MCP tools, on stdio unless --http is given.
    Serve(Serve),
}

pub const DEFAULT_SINCE: &str = "90d";

const AFTER_HELP: &str = "\
Environment:
  SLACK_BOT_TOKEN       the Slack app's bot token
  SLACK_USER_TOKEN      used for threads only, if Slack refuses them to the bot
  SLACK_API_URL         instead of https://slack.com/api/: https, or http on loopback
  PAPERCLIP_API_KEY     a board member's key, for --push
  KIKI_COLLECTOR_TOKEN  the bearer token that `serve --http` asks of its clients;
                        required unless it listens on loopback
  HTTPS_PROXY           the proxy for other machines, but for those in NO_PROXY
  SSL_CERT_FILE         on Linux, the certificate authorities to trust

Exit status: 0 fine, 1 an operation failed, 2 bad input or usage.";

#[derive(Args)]
pub struct Channels {
    /// Read only this channel, by name or id; repeatable. A private one is read only if named.
    #[arg(long = "channel", value_name = "CHANNEL", value_delimiter = ',')]
    named: Vec<String>,
}

impl From<Channels> for Selection {
    fn from(channels: Channels) -> Self {
        Self::new(&channels.named)
    }
}

#[derive(Args)]
pub struct Output {
    /// Print the whole result as JSON.
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Common {
    /// The team's time zone, such as Europe/Paris, for working hours and days.
    #[arg(long, default_value = "UTC", value_name = "ZONE", value_parser = time_zone)]
    pub time_zone: Tz,
    /// Send the patch to Kiki in the Paperclip at this address.
    #[arg(long, value_name = "URL", requires = "company")]
    push: Option<String>,
    /// The id of the Paperclip company whose profile takes the patch.
    #[arg(long, value_name = "ID", requires = "push", value_parser = NonEmptyStringValueParser::new())]
    company: Option<String>,
    /// Let PAPERCLIP_API_KEY travel to another machine over plain HTTP.
    #[arg(long, requires = "push")]
    trust_network: bool,
}

impl Common {
    pub fn kiki(&self) -> Result<Option<Kiki>, Failure> {
        let target = self.push.as_deref().zip(self.company.as_deref());
        target.map(|(url, company)| Kiki::new(url, company, self.trust_network)).transpose()
    }
}

#[derive(Args)]
pub struct Serve {
    /// Serve streamable HTTP at /mcp on this address. A port alone means 127.0.0.1.
    #[arg(long, value_name = "ADDR", value_parser = listen_address)]
    pub http: Option<SocketAddr>,
    /// Also answer requests addressed to this host name; repeatable.
    #[arg(long, value_name = "HOST", requires = "http")]
    pub allow_host: Vec<String>,
    /// Let clients read the exports in this folder; repeatable.
    #[arg(long, value_name = "DIR")]
    pub export_dir: Vec<PathBuf>,
    #[command(flatten)]
    pub channels: Channels,
    #[command(flatten)]
    pub common: Common,
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text.trim()).ok().filter(|time| !time.is_zero());
    duration.ok_or_else(|| "expected a duration such as 12h or 90d".to_owned())
}

pub fn time_zone(name: &str) -> Result<Tz, String> {
    let name = name.trim().replace(' ', "_");
    let zone = TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(&name));
    zone.ok_or_else(|| "expected an IANA time zone such as Europe/Paris or Asia/Seoul".to_owned())
}

fn listen_address(text: &str) -> Result<SocketAddr, String> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let address = port.parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    address.or_else(|_| text.parse()).map_err(|_| "expected PORT or IP:PORT".to_owned())
}
