// A company whose scripted PO agent has just made its proposals.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { newCompany, paperclip, until } from "./index.js";

export const WORKSPACE = { people: ["alice", "mallory"], channels: ["proposals"] };

/** Submits with the prompt's own command, as a model would, and keeps what it saw. */
async function proposes({ api, companyId, data, told: prompt }) {
  const { execFileSync } = await import("node:child_process");
  const { symlinkSync, writeFileSync } = await import("node:fs");
  const workspace = JSON.parse(/workspace is (".*?")/.exec(prompt)[1]);
  if (data.linkOut) symlinkSync(process.cwd(), `${workspace}/${data.linkOut}`);
  const [, command, example] = /\n\n((?:.+\n)*?.*)<<'JSON'\n(.*)\nJSON$/m.exec(prompt);
  const answers = (data.submit ?? []).map((proposal) => {
    const input = JSON.stringify({ ...JSON.parse(example), ...proposal });
    return JSON.parse(execFileSync("sh", ["-c", command], { input }));
  });
  for (const issue of data.create ?? []) await api("POST", `/companies/${companyId}/issues`, issue);
  writeFileSync("seen.json", JSON.stringify({ prompt, answers }));
}

export async function analysedCompany(t, slack, { settings, ...plan }) {
  const company = await newCompany(t);
  const files = { "src/db.rs": "", "src/cache.rs": "", "README.md": "" };
  const project = await company.project("Shop", files);
  const po = await company.agent("Pia", { role: "pm", onWake: proposes, data: plan });
  const ada = await company.agent("Ada", { onWake: "finishes" });
  await company.configure({
    ...settings,
    paperclipUrl: paperclip.url,
    slack: {
      apiUrl: slack.apiUrl,
      botToken: await company.secret(slack.botToken),
      appToken: slack.appToken && (await company.secret(slack.appToken)),
    },
    proposals: {
      enabled: true,
      poAgentId: "Pia",
      projectId: "Shop",
      channel: "#proposals",
      approvers: [slack.userIds.alice],
      assigneeAgentId: "Ada",
    },
  });

  const record = join(po.adapterConfig.cwd, "seen.json");
  async function analysisEnds() {
    const seen = await until("the PO has proposed", () => JSON.parse(readFileSync(record, "utf8")));
    rmSync(record);
    await company.runJobUntil("proposals", "Kiki has seen the PO's run end", async () => {
      return (await company.status()).analysis.state === "finished";
    });
    return seen;
  }

  await company.runJob("maintenance");
  return {
    company,
    project,
    po,
    ada,
    seen: await analysisEnds(),
    async analyseAgain() {
      po.behave(proposes, {});
      await company.route("POST", "/proposals/analyse");
      return until("the PO has its prompt", () => JSON.parse(readFileSync(record, "utf8")));
    },
    proposal: async ({ title }) =>
      (await company.status()).proposals.find((each) => each.title === title),
    postOf: async ({ title }) =>
      (await slack.history("proposals")).find(({ text }) => text.includes(title)),
  };
}
