//! Puts the package into a running Paperclip on this machine.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use ureq::http::{Method, Request};

use crate::manifest::{Plugin, VERSION};
use crate::package::{self, copy_folder, remove_folder};
use crate::process::{Run, command, is_root};
use crate::setup::node::Node;

#[derive(clap::Args)]
pub struct Options {
    /// The running Paperclip. If it asks for a login, set PAPERCLIP_API_KEY to an admin's key.
    #[arg(long, default_value = "http://127.0.0.1:3100")]
    url: String,
    /// Paperclip's plugin directory [default: ~/.paperclip/plugins]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<()> {
    let id = Plugin::read()?.id;
    let paperclip = Paperclip { url: options.url.trim_end_matches('/').to_owned() };
    let installed = paperclip.installed(&id)?;
    if installed.as_ref().is_some_and(|plugin| plugin["status"] == "disabled") {
        bail!("Kiki is disabled in Paperclip, and an upgrade would start it: enable it first");
    }
    let default_dir = || Some(std::env::home_dir()?.join(".paperclip/plugins"));
    let dir = options.dir.or_else(default_dir).context("there is no home folder; pass --dir")?;
    let dir = std::path::absolute(dir)?;
    let (staged, target) = (dir.join(format!(".{id}.new")), dir.join(&id));
    ensure!(
        !target.exists() || target.join("kiki.wasm").exists(),
        "{} exists and is not a Kiki package",
        target.display()
    );

    let package = package::build(&Node::ensure()?)?;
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
    println!("Its settings: {}/company/settings/instance/plugins/{id}", paperclip.url);
    Ok(())
}

struct Paperclip {
    url: String,
}

impl Paperclip {
    fn installed(&self, id: &str) -> Result<Option<Value>> {
        let plugins = self.send(Method::GET, "", &json!({}))?;
        let plugins = plugins.as_array().context("that address is not Paperclip's")?;
        let is_kiki =
            |plugin: &&Value| plugin["pluginKey"] == id && plugin["status"] != "uninstalled";
        Ok(plugins.iter().find(is_kiki).cloned())
    }

    fn install(&self, folder: &Path) -> Result<Value> {
        self.send(Method::POST, "/install", &json!({ "packageName": folder, "isLocalPath": true }))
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
        if let Ok(key) = std::env::var("PAPERCLIP_API_KEY") {
            request = request.header("authorization", format!("Bearer {}", key.trim()));
        }
        let config = ureq::config::Config::builder()
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        let unreachable =
            || format!("no Paperclip answers at {}; start it, or pass --url", self.url);
        let request = request.body(body.to_string()).with_context(unreachable)?;
        let mut response = config.build().new_agent().run(request).with_context(unreachable)?;
        let answer: Value = response.body_mut().read_json().with_context(unreachable)?;
        match response.status().as_u16() {
            200..300 => Ok(answer),
            401 | 403 => bail!(
                "Paperclip refused ({}); set PAPERCLIP_API_KEY to an admin's key",
                answer["error"]
            ),
            _ => bail!("Paperclip refused: {}", answer["error"]),
        }
    }
}
