/** From opening an address until its view has content, in a usual company and one ten times that. */

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { startBrowser } from "../sandbox/browser.ts";
import type { Company } from "../sandbox/company.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import type { Summary } from "../ui/api/Summary.ts";
import { seedBacklog } from "./backlog.ts";
import { learnFrom } from "./guidance.ts";
import { inRounds } from "./timing.ts";

/** Each address, and the first thing that shows its data. Paperclip's own list is the yardstick. */
const VIEWS = {
  "/issues": "a[href*='/issues/']:has-text('billing export')",
  "/kiki": ".kiki-incident",
  "/kiki/proposals": "section:has-text('Waiting for a decision') li",
  "/kiki/guidance": "section:has-text('Candidates to review') li",
  "/kiki/results": ".kiki-page section:has-text('The last')",
  "/kiki/checklist": ".kiki-verdict",
};

export async function measurePaint(paperclip: Paperclip) {
  const browser = await startBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    const few = await paints(page, await busyCompany(paperclip, 1));
    return { few, many: await paints(page, await busyCompany(paperclip, 10)) };
  } finally {
    await browser.close();
  }
}

async function busyCompany(paperclip: Paperclip, size: number) {
  const company = await paperclip.createCompany(`Size ${size}`);
  await seedBacklog(company, 100 * size);
  await learnFrom(company, 1_000 * size);
  await company.project("Shop", { "db.rs": "" });
  await company.agent("Pia", {
    data: 5 * size,
    onWake: async ({ api, companyId, data }) => {
      for (let number = 0; number < Number(data); number++) {
        const rationale = "Each search reads the whole table, and gets slower. ".repeat(12);
        const proposal = { title: `Index ${crypto.randomUUID()}`, rationale, paths: ["db.rs"] };
        await api("POST", "/plugins/kiki/api/proposals", { companyId, ...proposal });
      }
    },
  });
  await company.configure({
    reaper: { mode: "act" },
    guidance: { enabled: true, learnFromComments: true },
    proposals: { enabled: true, poAgentId: "Pia", projectId: "Shop", maxOpen: 100 },
  });
  await company.runJob("maintenance");
  const summary = () => company.route<Summary>("GET", "/summary");
  await company.runJobUntil("heartbeat", "each proposal waits", async () => {
    return (await summary()).proposalsToDecide === 5 * size;
  });
  assert.ok((await summary()).stalls >= 100 * size);
  return company;
}

async function paints(page: Page, company: Company) {
  const timed = Object.entries(VIEWS).map(([path, content]) => {
    const time = async () => {
      await page.goto("about:blank");
      const start = performance.now();
      await page.goto(company.pageUrl.replace(/\/kiki$/, path), { waitUntil: "commit" });
      await page.locator(content).first().waitFor();
      return performance.now() - start;
    };
    return [path, time] as const;
  });
  const times = await inRounds(Object.fromEntries(timed));
  await company.archive();
  return Object.entries(times);
}
