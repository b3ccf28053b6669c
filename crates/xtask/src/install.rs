//! Puts the package into a running Paperclip on this machine.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use kiki_http::Uri;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Method, Request};

use crate::manifest::{Plugin, VERSION};
use crate::package::{self, copy_folder, remove_folder};
use crate::process::{Run, command, is_root};
use crate::setup::node::Node;

const INSTALL_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Options {
    /// The running Paperclip, over http or https. It must be able to read --dir.
    #[arg(long, default_value = "http://127.0.0.1:3100")]
    url: String,
    /// An instance admin's key, if Paperclip has logins. `paperclipai token board create` makes one.
    #[arg(long, env = "PAPERCLIP_API_KEY", hide_env_values = true)]
    api_key: Option<String>,
    /// Send the key to another machine over plain http, where anyone on the way can read it.
    #[arg(long)]
    trust_network: bool,
    /// Paperclip's plugin directory [default: ~/.paperclip/plugins]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<()> {
    let id = Plugin::read()?.id;
    let paperclip = Paperclip::at(&options)?;
    let installed = paperclip.installed(&id)?;
    if installed.as_ref().is_some_and(|plugin| plugin["status"] == "disabled") {
        bail!("Kiki is disabled in Paperclip, and an upgrade would start it: enable it first");
    }
    let default_dir = || Some(dirs::home_dir()?.join(".paperclip/plugins"));
    let dir = options.dir.or_else(default_dir).context("there is no home folder; pass --dir")?;
    let dir = std::path::absolute(dir)?;
    let (staged, target) = (dir.join(format!(".{id}.new")), dir.join(&id));
    ensure!(
        !target.exists() || target.join("kiki.wasm").exists(),
        "{} exists and is not a Kiki package",
        target.display()
    );

    // Not in `dist/`, whose tarball a running test or another install may be reading.
    let scratch = tempfile::tempdir()?;
    let package = package::build_in(&Node::ensure()?, scratch.path())?;
    remove_folder(&staged)?;
    copy_folder(&package.folder, &staged)
        .with_context(|| format!("cannot write to {}", dir.display()))?;
    if is_root() {
        // Or Paperclip could not delete the package when it is uninstalled.
        let owner = fs::metadata(&dir)?;
        let owner = format!("{}:{}", owner.uid(), owner.gid());
        command("chown").args(["-R", &owner]).arg(&staged).run()?;
    }
    if installed.is_some() {
        paperclip.make_way(&id, &staged).inspect_err(|_| drop(remove_folder(&staged)))?;
    }
    remove_folder(&target)?;
    fs::rename(&staged, &target)?;
    let plugin = paperclip.install(&target)?;
    ensure!(plugin["status"] == "ready", "Kiki did not start: {}", plugin["lastError"]);

    let done = if installed.is_some() { "Upgraded Kiki to" } else { "Installed Kiki" };
    println!("{done} {VERSION}, in {}", target.display());
    if installed.is_none() {
        println!("Open {}, choose Kiki in the sidebar, and press Start observing.", paperclip.url);
    }
    Ok(())
}

struct Paperclip {
    url: String,
    key: Option<String>,
    agent: Agent,
}

impl Paperclip {
    fn at(options: &Options) -> Result<Self> {
        let url = options.url.trim_end_matches('/').to_owned();
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        let uri = url.parse().ok().filter(is_web);
        let uri = uri.context("write --url like https://paperclip.example.com")?;
        let key = options.api_key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        if key.is_some() {
            kiki_http::may_send_key(&uri, options.trust_network)?;
        }
        Ok(Self { url, key: key.map(Into::into), agent: kiki_http::agent(&uri, INSTALL_TIMEOUT) })
    }

    fn installed(&self, id: &str) -> Result<Option<Value>> {
        let plugins = self.send(Method::GET, "", &json!({}))?;
        let plugins = plugins.as_array().context("that address is not Paperclip's")?;
        let is_kiki =
            |plugin: &&Value| plugin["pluginKey"] == id && plugin["status"] != "uninstalled";
        Ok(plugins.iter().find(is_kiki).cloned())
    }

    fn install(&self, folder: &Path) -> Result<Value> {
        let package = json!({ "packageName": folder, "isLocalPath": true });
        self.send(Method::POST, "/install", &package).map_err(|refusal| {
            if !refusal.to_string().contains("Invalid localPath") {
                return refusal;
            }
            refusal.context(
                "Paperclip cannot read the package; pass a --dir that it can read or, if it runs \
                 elsewhere or in Docker, install the tarball as docs/install.md says",
            )
        })
    }

    /// Uninstalls the running Kiki, which keeps its settings and state. Paperclip's own upgrade
    /// can only read again from wherever the plugin first came from.
    fn make_way(&self, id: &str, successor: &Path) -> Result<()> {
        // Paperclip notices the duplicate last, so this answer shows that it accepts the package.
        if let Err(refusal) = self.install(successor)
            && !refusal.to_string().contains("already installed")
        {
            return Err(refusal.context("the running Kiki was left as it is"));
        }
        self.send(Method::DELETE, &format!("/{id}"), &json!({})).map(drop)
    }

    fn send(&self, method: Method, path: &str, body: &Value) -> Result<Value> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}/api/plugins{path}", self.url))
            .header("content-type", "application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let request = request.body(body.to_string()).context("the key holds more than a key")?;
        let unreachable =
            || format!("no Paperclip answers at {}; start it, or pass --url", self.url);
        let mut response = self.agent.run(request).with_context(unreachable)?;
        if let Some(target) = response.headers().get("location") {
            bail!("{} redirects to {target:?}; pass Paperclip's own address as --url", self.url);
        }
        let answer: Value = response.body_mut().read_json().with_context(unreachable)?;
        let error = &answer["error"];
        match response.status().as_u16() {
            200..300 => Ok(answer),
            401 | 403 => bail!(
                "Paperclip refused ({error}); set PAPERCLIP_API_KEY to an instance admin's key, \
                 which `paperclipai token board create` makes"
            ),
            _ => bail!("Paperclip refused: {error}"),
        }
    }
}
