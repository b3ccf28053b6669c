//! The MCP server. The operator's flags fix what it may read and where it may push; a client
//! chooses only within that.

mod call;
mod exports;
mod http;
mod messages;
mod patches;
mod shared;
mod slack;
mod tools;

use rmcp::ServiceExt;

use crate::{cli::Serve, failure::Failure, selection::Selection};
use exports::ExportDirs;
use patches::Patches;
use shared::{Shared, stopped};
use slack::Workspace;
use tools::Tools;

pub fn serve(options: Serve) -> Result<(), Failure> {
    let channels = Selection::from(options.channels);
    let tools = Tools::new(Shared {
        workspace: Workspace::from_env(channels.clone())?,
        export_dirs: ExportDirs::new(&options.export_dir)?,
        channels,
        time_zone: options.common.time_zone,
        kiki: options.common.kiki()?,
        patches: Patches::default(),
    });
    let runtime = tokio::runtime::Runtime::new().map_err(stopped)?;
    let served = match options.http {
        Some(address) => runtime.block_on(http::serve(tools, address, options.allow_host)),
        None => runtime.block_on(serve_stdio(tools)),
    };
    // A collection whose client has left must not keep the process alive.
    runtime.shutdown_background();
    served
}

async fn serve_stdio(tools: Tools) -> Result<(), Failure> {
    match tools.serve(rmcp::transport::stdio()).await {
        Ok(service) => service.waiting().await.map(drop).map_err(stopped),
        Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(stopped(error)),
    }
}
