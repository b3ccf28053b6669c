// Kiki's command-line programs, built if they are out of date.

import { execFileSync } from "node:child_process";

// Naming a test, the smallest, selects the dependencies that the Rust tests have already built.
const BUILD = "build --quiet --workspace --test client --message-format=json-render-diagnostics";

export function program(name) {
  const messages = execFileSync(
    process.env.CARGO ?? "cargo",
    [...BUILD.split(" "), "--bin", name],
    {
      cwd: import.meta.dirname,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: Infinity,
    },
  );
  const artifacts = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return artifacts.find(({ target, executable }) => executable && target.name === name).executable;
}
