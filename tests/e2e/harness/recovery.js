// What the tests of the reaper share.

export const QUICK = { mode: "act", stallAfter: "5s" };

/** The one stall that Paperclip leaves as it is however often its agent ignores a wake. */
export async function neglectedReview(company, settings = {}) {
  const issue = await company.stalledIssue("Review", await company.agent("Bob"), {
    status: "in_review",
  });
  await company.configure({ reaper: QUICK, ...settings });
  return issue;
}

export function sweepUntilWakes(company, issue, count) {
  const hasThem = async () => (await company.wakes(issue)).length >= count;
  return company.runJobUntil("heartbeat", `Kiki has sent wake ${count}`, hasThem);
}

export async function stallOf(company, issue) {
  return (await company.status()).stalls.find(({ issueId }) => issueId === issue.id);
}

/** The headings of Kiki's comments, such as `reminder 1 of 3`. */
export async function headingsOfKiki(company, issue) {
  const comments = await company.comments(issue);
  return comments.flatMap(({ body }) => /^Kiki, (.*?):/.exec(body)?.[1] ?? []);
}
