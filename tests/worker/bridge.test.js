import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { fromXtask } from "../../paperclip/sandbox/machine.ts";
import { Bridge } from "../../paperclip/worker/bridge/bridge.ts";
import { Turns } from "../../paperclip/worker/turns.ts";

/** Asks `tests/faulty-component` for one of its faults. */
function faulty(limits = {}) {
  const bridge = new Bridge({
    thread: new URL("../../paperclip/worker/bridge/thread.ts", import.meta.url),
    component: pathToFileURL(`${fromXtask("KIKI_FAULTY_COMPONENT")}/`),
    ...limits,
  });
  const ask = async (route, imports = {}) => {
    const request = { route, caller: { tag: "board", val: "" }, query: [], body: "null" };
    return (await bridge.run(imports, "onRequest", request)).body;
  };
  return { bridge, ask };
}

const reading = (read) => ({ state: { read } });

test("each hook gets a fresh instance", async () => {
  const { ask } = faulty();
  assert.deepEqual([await ask("count"), await ask("count")], ["1", "1"]);
});

test("a hook's error is its own sentence", async () => {
  await assert.rejects(faulty().bridge.run({}, "onHeartbeat"), {
    message: "The sweep failed on purpose.",
  });
});

test("a panic fails its hook with its message, and the next hook works", async () => {
  const { ask } = faulty();
  await assert.rejects(ask("panic"), {
    message: /^Kiki crashed: .*lib\.rs:\d+:\d+: the guest gave up$/,
  });
  assert.equal(await ask("count"), "1");
});

test("an endless loop is stopped, and the next hook works", async () => {
  const { ask } = faulty({ computeLimitMs: 4_000 });
  await assert.rejects(ask("loop"), {
    message: "Kiki computed for more than 4 s and was stopped.",
  });
  assert.equal(await ask("count"), "1");
});

test("an endless loop over imports is stopped, and the next hook works", async () => {
  const { ask } = faulty({ totalLimitMs: 1_000 });
  await assert.rejects(ask("loop-on-imports", { context: { now: () => 0n } }), {
    message: "Kiki ran for more than 1 s and was stopped.",
  });
  assert.equal(await ask("count"), "1");
});

test("the component cannot reach files", async () => {
  assert.match(await faulty().ask("open-file"), /^Err\(/);
});

test("a read that throws reaches the component as unavailable, never as nothing stored", async () => {
  const { ask } = faulty();
  const broken = () => Promise.reject(new Error("down"));
  assert.equal(await ask("read-state", reading(broken)), 'Err(HostError::Unavailable("down"))');
  assert.equal(
    await ask(
      "read-state",
      reading(() => undefined),
    ),
    "Ok(None)",
  );
});

test("hooks that wait on their imports hold up no other company", async () => {
  const { ask } = faulty();
  const stuck = Promise.withResolvers();
  const waiting = [1, 2, 3].map(() =>
    ask(
      "read-state",
      reading(() => stuck.promise),
    ),
  );
  assert.equal(await ask("count"), "1");
  stuck.resolve("late");
  assert.deepEqual(await Promise.all(waiting), Array(3).fill('Ok(Some("late"))'));
});

test("a company's hooks run in turn, each in its caller's scope, also after one fails", async () => {
  const { ask } = faulty();
  const turns = new Turns();
  const scope = new AsyncLocalStorage();
  const order = [];
  const hook = (name, route) =>
    scope.run(name, () =>
      turns.take("acme", "job", async () => {
        order.push(`${name} starts`);
        return ask(
          route,
          reading(() => scope.getStore()),
        ).finally(() => order.push(`${name} ends`));
      }),
    );
  const [job, crash, route] = await Promise.allSettled([
    hook("job", "read-state"),
    hook("crash", "panic"),
    hook("route", "read-state"),
  ]);
  assert.deepEqual(
    [job.value, crash.status, route.value],
    ['Ok(Some("job"))', "rejected", 'Ok(Some("route"))'],
  );
  assert.equal(order.join(), "job starts,job ends,crash starts,crash ends,route starts,route ends");
});
