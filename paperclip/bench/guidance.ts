/** What the Guidance tab reads, with many candidates and comments and with a tenth of them. */

import assert from "node:assert/strict";
import type { Company } from "../sandbox/company.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import type { Convention } from "../ui/api/Convention.ts";
import type { Page } from "../ui/api/Page.ts";
import { timeRead } from "./timing.ts";

const COMMENTS_PER_JOB = 1_000;

const READS: [string, Record<string, string>][] = [
  ["/summary", {}],
  ["/profile", { brief: "true" }],
  ["/conventions", {}],
  ["/comments", {}],
  ["/comments", { order: "likeliest" }],
];

const FIRST_NUMBER = 100_000;

const ISSUES = `
  insert into issues (company_id, issue_number, identifier, title, status, assignee_agent_id)
  select c.id, ${FIRST_NUMBER} + n, c.issue_prefix || '-' || ${FIRST_NUMBER} + n,
    'Move the billing export, part ' || n, 'done', $2
  from companies c, generate_series(1, $3::int / 10) n where c.id = $1`;

// One in ten states a rule of its own.
const COMMENTS = `
  insert into issue_comments (company_id, issue_id, author_type, author_user_id, body, created_at)
  select $1, i.id, 'user', 'local-board', 'The export is slow again, and the totals are off. ' ||
    case k when 0 then 'Never edit module m' || i.issue_number || ' by hand.'
      else repeat('Have another look at the second column. ', k) end,
    now() - interval '1 hour' - ((i.issue_number - ${FIRST_NUMBER}) * 10 + k) * interval '1 minute'
  from issues i, generate_series(0, 9) k where i.company_id = $1 and i.issue_number > ${FIRST_NUMBER}`;

export async function measureGuidance(paperclip: Paperclip) {
  const few = await readsWith(paperclip, 5_000);
  return { few, many: await readsWith(paperclip, 50_000) };
}

/** Gives the company this many comments, and has Kiki read them. */
export async function learnFrom(company: Company, comments: number) {
  const [{ paperclip }, ada] = [company, await company.agent("Ada")];
  await paperclip.sql(ISSUES, company.id, ada.id, comments);
  await paperclip.sql(COMMENTS, company.id);
  await paperclip.sql("analyze");
  await company.configure({ guidance: { enabled: true, learnFromComments: true } });
  for (let read = 0; read <= comments; read += COMMENTS_PER_JOB) await company.runJob("signals");
}

async function readsWith(paperclip: Paperclip, comments: number) {
  const company = await paperclip.createCompany(`${comments} comments`);
  await learnFrom(company, comments);
  const { items, total } = await company.route<Page<Convention>>("GET", "/conventions");
  assert.equal(total, comments / 10);

  const start = performance.now();
  await company.route("POST", "/conventions/review", { id: items[0]?.id, action: "approve" });
  const approval = performance.now() - start;
  const reads = [];
  for (const [path, query] of READS) {
    const search = new URLSearchParams(query).toString();
    reads.push({
      ...(await timeRead(company, path, query)),
      path: search ? `${path}?${search}` : path,
    });
  }
  await company.archive();
  return { reads, approval };
}
