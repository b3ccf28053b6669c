/** A plugin whose one route times the SDK's listing of the open issues. */

import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";
import type { Issue, PluginContext } from "@paperclipai/plugin-sdk";

// The SDK's type allows one status, and the server takes several.
const status = "todo,in_progress,in_review,blocked" as Issue["status"];

let paperclip: PluginContext;

const plugin = definePlugin({
  setup(context) {
    paperclip = context;
    return Promise.resolve();
  },
  async onApiRequest({ companyId }) {
    const start = performance.now();
    const { length } = await paperclip.issues.list({ companyId, status });
    return { body: { ms: performance.now() - start, count: length } };
  },
});

runWorker(plugin, import.meta.url);
