import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Company } from "../../paperclip/worker/company.ts";
import { actingUntil, onlyReading } from "../../paperclip/worker/imports/guard.ts";
import { importsFor } from "../../paperclip/worker/imports/index.ts";
import { Job } from "../../paperclip/worker/jobs.ts";
import { TurnMissed, Turns } from "../../paperclip/worker/turns.ts";

/** Hooks that run until they are told to end, on a clock that only `pass` moves. */
function hooksOf(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const turns = new Turns();
  const running = new Map();
  return {
    running: async () => (await settled(), [...running.keys()]),
    ask(company, kind, longestWaitMs) {
      const hook = () => new Promise((resolve) => running.set(`${company} ${kind}`, resolve));
      return turns.take(company, kind, hook, longestWaitMs);
    },
    end(name) {
      running.get(name)();
      running.delete(name);
    },
    async pass(seconds) {
      for (let second = 0; second < seconds; second++) {
        await settled();
        t.mock.timers.tick(1_000);
      }
    },
  };
}

test("a read runs beside its company's job, and a request goes ahead of waiting jobs", async (t) => {
  const { ask, end, running } = hooksOf(t);
  for (const kind of ["job", "job", "sweep", "request", "read"]) ask("acme", kind);
  assert.deepEqual(await running(), ["acme job", "acme read"]);
  end("acme job");
  assert.deepEqual(await running(), ["acme read", "acme request"]);
  end("acme request");
  assert.deepEqual(await running(), ["acme read", "acme sweep"]);
});

test("a request that waited too long never runs", async (t) => {
  const { ask, end, pass, running } = hooksOf(t);
  ask("acme", "sweep");
  const missed = assert.rejects(ask("acme", "request", 5_000), TurnMissed);
  await pass(6);
  await missed;
  end("acme sweep");
  assert.deepEqual(await running(), []);
});

test("twenty companies that hang take eight threads, and leave some for people", async (t) => {
  const { ask, pass, running } = hooksOf(t);
  for (let company = 0; company < 20; company++) {
    ask(`sweeping ${company}`, "sweep");
    ask(`working ${company}`, "job");
  }
  await pass(60);
  assert.equal((await running()).length, 8);
  ask("sweeping 19", "request");
  ask("sweeping 0", "read");
  assert.deepEqual((await running()).slice(8), ["sweeping 19 request", "sweeping 0 read"]);
});

test("a scheduled job leaves a slow company behind, and reports its failure later", async (t) => {
  const [slow, quick] = ["slow", "quick"].map((id) => ({ name: id, company: new Company({}, id) }));
  slow.company.lastSweepMs = 9_000;
  const [started, stuck] = [[], Promise.withResolvers()];
  const keepsAlive = setInterval(() => undefined, 1_000);
  t.after(() => clearInterval(keepsAlive));
  const job = new Job(async ({ id }) => (started.push(id), id === "slow" && stuck.promise), 1);

  await job.run([slow, quick], false);
  await job.run([slow, quick], false);
  assert.deepEqual(started, ["quick", "slow", "quick"]);
  stuck.reject(new Error("Failed query: select 1"));
  await settled();
  await assert.rejects(job.run([quick], false), {
    message: "slow (slow): Paperclip's database failed a query",
  });
  await job.run([quick], false);
});

test("a GET cannot write or call Slack, and a late request can only record", async () => {
  const calls = [];
  const note = (name) => async () => (calls.push(name), {});
  const paperclip = {
    manifest: { id: "kiki" },
    state: { get: note("read"), set: note("write") },
    issues: { requestWakeup: note("wake") },
  };
  const imports = importsFor(new Company(paperclip, "acme"));
  const issue = crypto.randomUUID();
  const failsAs =
    (tag) =>
    ({ error }) =>
      error.tag === tag;

  const reading = onlyReading(imports);
  await reading.state.read("sweep");
  assert.throws(() => reading.state.write("sweep", ""), failsAs("refused"));
  assert.throws(() => reading.tracker.wake(issue, ""), failsAs("refused"));
  assert.throws(() => reading.slack.call("auth.test", []), failsAs("refused"));

  const late = actingUntil(performance.now(), imports);
  assert.throws(() => late.tracker.wake(issue, ""), failsAs("unavailable"));
  await late.state.write("attempts", "");
  await actingUntil(Infinity, imports).tracker.wake(issue, "");
  assert.deepEqual(calls, ["read", "write", "wake"]);
});
