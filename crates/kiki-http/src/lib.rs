//! How Kiki's command-line tools reach a server, and where they may send a key.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

pub use http::Uri;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

/// Whether an address is on this machine by its spelling alone. No name is looked up, as the
/// answer could be another by the time of the request.
pub fn is_loopback(uri: &Uri) -> bool {
    uri.host().is_some_and(|host| {
        host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse().is_ok_and(is_loopback_ip)
    })
}

/// Whether only this machine can reach a server that listens there.
pub fn is_loopback_socket(address: SocketAddr) -> bool {
    is_loopback_ip(address.ip())
}

fn is_loopback_ip(ip: IpAddr) -> bool {
    ip.to_canonical().is_loopback()
}

/// Whether what is sent there is encrypted or stays on this machine.
pub fn is_confidential(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https") || is_loopback(uri)
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "The key in PAPERCLIP_API_KEY would travel unencrypted to {host}, so nothing was sent. Use \
     Paperclip's https:// address, or add --trust-network if nobody else can listen on the way."
)]
pub struct KeyInClear {
    host: String,
}

/// Call it before the first request that carries Paperclip's key.
pub fn may_send_key(uri: &Uri, trust_network: bool) -> Result<(), KeyInClear> {
    if trust_network || is_confidential(uri) {
        return Ok(());
    }
    Err(KeyInClear { host: uri.host().unwrap_or_default().to_owned() })
}

/// A client for the server at `uri`. It returns every status as an answer, and follows no
/// redirect, which could take a key where the operator never pointed it.
///
/// It reaches other machines through the proxy in `ALL_PROXY`, `HTTPS_PROXY` or `HTTP_PROXY`, but
/// for those in `NO_PROXY`. It trusts the system's certificate authorities, which on Linux
/// `SSL_CERT_FILE` or `SSL_CERT_DIR` can replace.
pub fn agent(uri: &Uri, timeout: Duration) -> Agent {
    let config = Agent::config_builder()
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(timeout))
        .user_agent(concat!("kiki/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
    if is_loopback(uri) { config.proxy(None) } else { config }.build().new_agent()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uri(text: &str) -> Uri {
        text.parse().unwrap()
    }

    #[test]
    fn every_spelling_of_this_machine_is_loopback() {
        for host in ["localhost", "LOCALHOST:3100", "127.8.0.1", "[::1]:80", "[::ffff:127.0.0.1]"] {
            assert!(is_loopback(&uri(&format!("http://{host}/api"))), "{host}");
        }
    }

    #[test]
    fn a_look_alike_is_not_loopback() {
        for host in ["localhost.invalid", "127.0.0.1.invalid", "localhost:1@a.invalid", "0.0.0.0"] {
            assert!(!is_loopback(&uri(&format!("http://{host}/api"))), "{host}");
        }
    }

    #[test]
    fn listening_on_every_interface_is_not_loopback() {
        let is_local = |text: &str| is_loopback_socket(text.parse().unwrap());
        assert!(is_local("127.0.0.1:1") && is_local("[::1]:1"));
        assert!(!is_local("0.0.0.0:1") && !is_local("[::]:1") && !is_local("192.0.2.1:1"));
    }

    #[test]
    fn a_key_goes_to_another_machine_in_clear_only_on_a_trusted_network() {
        let refusal = may_send_key(&uri("http://me:pw@paperclip.invalid"), false).unwrap_err();
        assert_eq!(refusal, KeyInClear { host: "paperclip.invalid".into() });
        assert!(refusal.to_string().contains("--trust-network"));
        assert_eq!(may_send_key(&uri("http://paperclip.invalid"), true), Ok(()));
        assert_eq!(may_send_key(&uri("https://paperclip.invalid"), false), Ok(()));
        assert_eq!(may_send_key(&uri("http://127.0.0.1:3100"), false), Ok(()));
    }
}
