// Shows a test exactly what the component would get from the worker's imports.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Plugin } from "../../../paperclip/sandbox/plugin.ts";
import manifest from "../../../dist/kiki/manifest.js";

const ID = "kiki-probe";

/** Installs `probe-worker.js` with Kiki's own capabilities, and returns what removes it. */
export async function installProbe(paperclip) {
  const route = manifest.apiRoutes.find(
    ({ method, auth }) => method === "POST" && auth === "board",
  );
  const probe = {
    ...manifest,
    id: ID,
    entrypoints: { worker: "./worker.js" },
    apiRoutes: [{ ...route, path: "/call" }],
    jobs: undefined,
    ui: undefined,
  };
  const options = ["--bundle", "--format=esm", "--platform=node", "--external:@slack/socket-mode"];
  const source = join(import.meta.dirname, "probe-worker.js");
  const worker = execFileSync("esbuild", [source, ...options], { maxBuffer: 2 ** 26 }).toString();
  const folder = paperclip.folder({
    "package.json": JSON.stringify({
      name: ID,
      type: "module",
      paperclipPlugin: { manifest: "./manifest.js" },
    }),
    "manifest.js": `export default ${JSON.stringify(probe)};`,
    // A plugin may mark issues only under its own id.
    "worker.js": worker.replaceAll('"plugin:kiki', `"plugin:${ID}`),
    "migrations/README.md": "",
  });
  const remove = () => paperclip.api("DELETE", `/plugins/${ID}?purge=true`);
  const plugins = await paperclip.api("GET", "/plugins");
  if (plugins.some(({ pluginKey }) => pluginKey === ID)) await remove();
  await paperclip.api("POST", "/plugins/install", { packageName: folder, isLocalPath: true });
  await new Plugin(paperclip.api, ID).ready();
  return remove;
}

/** `importsOf(company).tracker.openIssues(0n)` resolves to the value, or rejects with the `host-error`. */
export function importsOf(company) {
  const byName = (member) => new Proxy({}, { get: (_, name) => member(name) });
  return byName((from) =>
    byName((name) => async (...args) => {
      const call = serialize([from, name, args]).toString("base64");
      const { answer } = await company.paperclip.api("POST", `/plugins/${ID}/api/call`, {
        companyId: company.id,
        call,
      });
      const { value, error } = deserialize(Buffer.from(answer, "base64"));
      if (error) throw Object.assign(new Error(error.val ?? error.tag), error);
      return value;
    }),
  );
}
