/** Twenty companies whose Slack hangs, one of them huge, with all four jobs at once. */

import assert from "node:assert/strict";
import type { Company } from "../sandbox/company.ts";
import { startSilentSlack } from "../sandbox/silent-slack.ts";
import { until } from "../sandbox/wait.ts";
import type { Summary } from "../ui/api/Summary.ts";
import { peakMegabytes } from "./memory.ts";

const COMPANIES = 20;
const ROUNDS = 2;
const JOBS = ["heartbeat", "proposals", "maintenance", "signals"];

export async function measureFleet(huge: Company) {
  const { paperclip } = huge;
  const slack = await startSilentSlack();
  try {
    const small: Company[] = [];
    while (small.length < COMPANIES - 1) {
      small.push(await withIncident(await paperclip.createCompany(`Small ${small.length}`)));
    }
    for (const company of [huge, ...small]) {
      await company.configure({ reaper: { mode: "act" }, slack: await slack.settings(company) });
    }
    // A new worker knows neither which company is slow nor that Slack hangs.
    await paperclip.kiki.killWorker();

    const delays = [];
    for (let round = 0; round < ROUNDS; round++) delays.push(await longestDelay(small));
    assert.ok(slack.calls() >= COMPANIES, "Kiki did not wait for Slack");
    return { delays, megabytes: await peakMegabytes(paperclip) };
  } finally {
    slack.stop();
  }
}

async function withIncident(company: Company) {
  const ada = await company.processAgent("Ada");
  await company.api("POST", `/agents/${ada.id}/pause`);
  await company.backdate(await company.stalledIssue("Held up", ada), "2 hours");
  return company;
}

/** From the jobs' trigger until the page of the last small company shows a new sweep. */
async function longestDelay(companies: Company[]) {
  const sweptAt = async (company: Company) =>
    (await company.route<Summary>("GET", "/summary")).lastSweepAt;
  const before = await Promise.all(companies.map(sweptAt));
  const start = performance.now();
  const jobs = Promise.all(JOBS.map(async (key) => companies[0]?.paperclip.kiki.runJob(key)));
  for (const [index, company] of companies.entries()) {
    await until("the company is swept", async () => (await sweptAt(company)) !== before[index]);
  }
  const delay = performance.now() - start;
  await jobs;
  return delay;
}
