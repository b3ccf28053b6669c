/** Paperclip's two ways of listing a company's open issues, timed. */

import { join } from "node:path";
import { buildSync } from "esbuild";
import type { Company } from "../sandbox/company.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import { Plugin } from "../sandbox/plugin.ts";

interface Listing {
  ms: number;
  count: number;
}

const MANIFEST = {
  id: "listing",
  apiVersion: 1,
  version: "1.0.0",
  displayName: "Listing",
  description: "Times the SDK's listing of issues.",
  author: "Kiki",
  categories: ["automation"],
  capabilities: ["issues.read", "api.routes.register"],
  entrypoints: { worker: "./worker.js" },
  apiRoutes: [
    {
      routeKey: "list",
      method: "POST",
      path: "/list",
      auth: "board",
      capability: "api.routes.register",
      companyResolution: { from: "body", key: "companyId" },
    },
  ],
};

export async function installListing(paperclip: Paperclip) {
  const paperclipPlugin = { manifest: "./manifest.js" };
  const folder = paperclip.folder({
    "package.json": JSON.stringify({ name: MANIFEST.id, type: "module", paperclipPlugin }),
    "manifest.js": `export default ${JSON.stringify(MANIFEST)};`,
  });
  buildSync({
    entryPoints: [join(import.meta.dirname, "listing-worker.ts")],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    platform: "node",
  });
  await paperclip.api("POST", "/plugins/install", { packageName: folder, isLocalPath: true });
  await new Plugin(paperclip.api, MANIFEST.id).ready();
}

export function listBySdk({ api, id }: Company) {
  return api<Listing>("POST", `/plugins/${MANIFEST.id}/api/list`, { companyId: id });
}

/** One page, which holds 1,000 at most. */
export async function listByRest({ api, id }: Company): Promise<Listing> {
  const start = performance.now();
  const path = `/companies/${id}/issues?status=todo,in_progress,in_review,blocked&limit=1000`;
  const { length } = await api<unknown[]>("GET", path);
  return { ms: performance.now() - start, count: length };
}
