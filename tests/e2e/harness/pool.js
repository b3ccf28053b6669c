// A test file borrows a running Paperclip from `lender.js`, and gives it back by ending.

import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { fromXtask } from "../../../paperclip/sandbox/machine.ts";
import { Paperclip } from "../../../paperclip/sandbox/paperclip.ts";

/** `kind` is `trusted` or `logins`. */
export async function borrow(kind) {
  const lease = connect(Number(fromXtask("KIKI_E2E_POOL")), "127.0.0.1");
  lease.write(`${kind}\n`);
  const [line] = await once(createInterface({ input: lease }), "line");
  lease.unref();
  const { address, error } = JSON.parse(line);
  if (error) throw new Error(error);
  const paperclip = new Paperclip(address);
  // A test that was interrupted has left its company running.
  await paperclip.sql("update companies set status = 'archived'");
  paperclip.buildScripts();
  if (!paperclip.hasKiki()) await paperclip.installKiki();
  await paperclip.stopSchedule();
  return paperclip;
}

/** A company for one test. It is archived afterwards, so that it costs later tests nothing. */
export async function companyOn(paperclip, t, name = "Acme") {
  const company = await paperclip.createCompany(name);
  t.after(() => company.archive());
  return company;
}
