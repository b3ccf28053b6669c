//! Paperclip's manifest and npm's `package.json`, from `plugin.toml` and the settings' schema.

use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::root;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// `plugin.toml`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Plugin {
    pub id: String,
    pub package: String,
    display_name: String,
    description: String,
    author: String,
    categories: Vec<String>,
    capabilities: Vec<String>,
    tables: Vec<String>,
    jobs: Vec<Job>,
    routes: Vec<Route>,
    /// Paperclip's UI slots, spelled as in its manifest.
    #[serde(default)]
    slots: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    key: String,
    name: String,
    schedule: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Route {
    key: String,
    method: String,
    path: String,
    auth: String,
}

impl Plugin {
    pub fn read() -> Result<Self> {
        toml::from_str(&fs::read_to_string(root().join("plugin.toml"))?).context("in plugin.toml")
    }

    pub fn job_keys(&self) -> impl Iterator<Item = &str> {
        self.jobs.iter().map(|job| job.key.as_str())
    }

    pub fn route_keys(&self) -> impl Iterator<Item = &str> {
        self.routes.iter().map(|route| route.key.as_str())
    }

    pub fn has_ui(&self) -> bool {
        !self.slots.is_empty()
    }

    pub fn manifest(&self) -> Result<Value> {
        let schema = fs::read_to_string(root().join("paperclip/settings.schema.json"))?;
        let mut manifest = json!({
            "id": self.id,
            "apiVersion": 1,
            "version": VERSION,
            "displayName": self.display_name,
            "description": self.description,
            "author": self.author,
            "categories": self.categories,
            "capabilities": self.capabilities,
            "entrypoints": { "worker": "./worker.js" },
            "instanceConfigSchema": serde_json::from_str::<Value>(&schema)?,
            "database": { "migrationsDir": "migrations", "coreReadTables": self.tables },
            "jobs": self.jobs.iter().map(Job::declaration).collect::<Value>(),
            "apiRoutes": self.routes.iter().map(Route::declaration).collect::<Value>(),
        });
        if self.has_ui() {
            manifest["entrypoints"]["ui"] = json!("./ui");
            manifest["ui"] = json!({ "slots": self.slots });
        }
        Ok(manifest)
    }

    pub fn package_json(&self) -> Value {
        json!({
            "name": self.package,
            "version": VERSION,
            "description": self.description,
            "license": env!("CARGO_PKG_LICENSE"),
            "type": "module",
            "paperclipPlugin": { "manifest": "./manifest.js", "worker": "./worker.js", "ui": "./ui" },
        })
    }
}

impl Job {
    fn declaration(&self) -> Value {
        json!({ "jobKey": self.key, "displayName": self.name, "schedule": self.schedule })
    }
}

impl Route {
    fn declaration(&self) -> Value {
        let company_is_in = if self.method == "GET" { "query" } else { "body" };
        json!({
            "routeKey": self.key,
            "method": self.method,
            "path": self.path,
            "auth": self.auth,
            "capability": "api.routes.register",
            "companyResolution": { "from": company_is_in, "key": "companyId" },
        })
    }
}
