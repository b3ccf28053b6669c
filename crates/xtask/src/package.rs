//! The self-contained plugin: `dist/kiki/` and its npm tarball.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::manifest::Plugin;
use crate::process::Run;
use crate::setup::node::Node;
use crate::{component, notices, root};

/// Bundled CommonJS libraries call `require` for Node's own modules.
const REQUIRE: &str = "import { createRequire as kikiRequire } from 'node:module'; \
                       const require = kikiRequire(import.meta.url);";

pub struct Package {
    pub folder: PathBuf,
    pub tarball: PathBuf,
}

pub fn build(node: &Node) -> Result<Package> {
    build_in(node, &root().join("dist"))
}

pub fn build_in(node: &Node, dist: &Path) -> Result<Package> {
    let plugin = Plugin::read()?;
    let component = component::build_package(component::PLUGIN)?;
    let folder = dist.join(&plugin.id);
    eprintln!("Packaging, into {}", dist.display());
    remove_folder(&folder)?;
    fs::create_dir_all(&folder)?;

    fs::copy(&component.wasm, folder.join("kiki.wasm"))?;
    for file in ["plugin.toml", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(file), folder.join(file))?;
    }
    copy_folder(&root().join("paperclip/migrations"), &folder.join("migrations"))?;
    fs::write(folder.join("manifest.js"), format!("export default {:#};\n", plugin.manifest()?))?;
    fs::write(folder.join("package.json"), format!("{:#}\n", plugin.package_json()))?;

    transpile(node, &component.wasm, &folder.join("component"))?;
    let metafile = tempfile::NamedTempFile::new()?;
    esbuild(node, &folder)
        .arg(format!("--metafile={}", metafile.path().display()))
        .args(["worker=paperclip/worker/main.ts", "thread=paperclip/worker/bridge/thread.ts"])
        .args(["--platform=node", "--target=node24", &format!("--banner:js={REQUIRE}")])
        // The SDK would load all of Paperclip's schemas: unused, and half an idle worker's memory.
        .arg("--alias:@paperclipai/shared=@paperclipai/shared/constants")
        .run_aside()?;
    let libraries = component.libraries.into_iter().chain(notices::bundled(metafile.path())?);
    fs::write(folder.join("THIRD-PARTY-NOTICES"), notices::gather(libraries)?)?;
    if plugin.has_ui() {
        // Paperclip's page supplies these.
        let supplied = ["react", "react-dom", "@paperclipai/plugin-sdk/ui"];
        esbuild(node, &folder.join("ui"))
            .arg("paperclip/ui/index.tsx")
            .args(supplied.map(|module| format!("--external:{module}")))
            .run_aside()?;
    }

    let name =
        node.command("npm").current_dir(dist).args(["pack", "--silent"]).arg(&folder).read()?;
    Ok(Package { folder, tarball: dist.join(name) })
}

/// Node runs no components, so jco splits one into core modules and the JavaScript that joins them.
pub fn transpile(node: &Node, component: &Path, folder: &Path) -> Result<()> {
    node.command("jco")
        .args(["transpile", "--name=kiki", "--instantiation=sync", "--quiet"])
        .args(["--no-wasi-shim", "--no-typescript", "--out-dir"])
        .args([folder, component])
        .run_aside()?;
    // As written, it reads the environment for every string that it hands to the component.
    node.command("esbuild")
        .current_dir(folder)
        .args(["kiki.js", "--outfile=kiki.js", "--allow-overwrite", "--log-level=warning"])
        .args(["--minify", "--define:globalThis.process.env.JCO_DEBUG=undefined"])
        .run_aside()
}

fn esbuild(node: &Node, folder: &Path) -> Command {
    let mut esbuild = node.command("esbuild");
    esbuild.args(["--bundle", "--format=esm", "--log-level=warning"]);
    esbuild.arg(format!("--outdir={}", folder.display()));
    esbuild
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
