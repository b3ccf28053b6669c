//! The streamable HTTP transport, and who may use it.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use super::{shared::stopped, tools::Tools};
use crate::{failure::Failure, http::Token};

const TOKEN_VARIABLE: &str = "KIKI_COLLECTOR_TOKEN";

pub async fn serve(tools: Tools, address: SocketAddr, hosts: Vec<String>) -> Result<(), Failure> {
    let token = Token::from_env(TOKEN_VARIABLE)?;
    if token.is_none() && !kiki_http::is_loopback_socket(address) {
        return Err(Failure::BadInput(format!(
            "Anyone who can reach {address} could read Slack through it, so the server did not \
             start. Set {TOKEN_VARIABLE} to a secret that clients must send as a bearer token, or \
             listen on 127.0.0.1."
        )));
    }
    // Host and Origin are checked so that a web page in the operator's browser cannot get in.
    let mut config = StreamableHttpServerConfig::default().enforce_origin_validation();
    config.allowed_hosts.push(address.ip().to_string());
    config.allowed_hosts.extend(hosts);
    let sessions = Arc::new(LocalSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(tools.clone()), sessions, config);
    let mut app = axum::Router::new().nest_service("/mcp", service);
    if let Some(token) = token {
        app = app.layer(middleware::from_fn_with_state(Arc::new(token), require_token));
    }

    let listener = TcpListener::bind(address).await;
    let listener = listener
        .map_err(|error| Failure::Failed(format!("Cannot listen on {address}: {error}")))?;
    eprintln!("Serving MCP at http://{}/mcp", listener.local_addr().map_err(stopped)?);
    // No graceful wait: clients hold their event streams open for ever.
    tokio::select! {
        served = axum::serve(listener, app).into_future() => served.map_err(stopped),
        _ = tokio::signal::ctrl_c() => Ok(()),
    }
}

async fn require_token(State(token): State<Arc<Token>>, request: Request, next: Next) -> Response {
    let value = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let credentials = value.and_then(|value| value.split_once(' '));
    if credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && token.matches(given)
    }) {
        return next.run(request).await;
    }
    let advice = format!("Send the server's {TOKEN_VARIABLE} as a bearer token.");
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], advice).into_response()
}
