/**
 * Stand-ins for what Rust's standard library imports. They keep a panic's message and deny the
 * rest. Which interfaces are imported depends on the toolchain, so there is one for any name.
 */

const KEPT_CHARACTERS = 2_000;

export function inertWasi() {
  let output = "";

  class Pollable {
    block() {
      // Nothing here is ever busy.
    }
  }

  class InputStream {
    subscribe = () => new Pollable();
  }

  class OutputStream {
    checkWrite = () => BigInt(KEPT_CHARACTERS);
    write = (bytes: Uint8Array) => {
      output = (output + Buffer.from(bytes).toString()).slice(0, KEPT_CHARACTERS);
    };
    blockingWriteAndFlush = this.write;
    blockingFlush = () => undefined;
    subscribe = () => new Pollable();
  }

  const allowed: Record<string, unknown> = {
    Pollable,
    InputStream,
    OutputStream,
    getStdin: () => new InputStream(),
    getStdout: () => new OutputStream(),
    getStderr: () => new OutputStream(),
    getTerminalStdin: () => undefined,
    getTerminalStdout: () => undefined,
    getTerminalStderr: () => undefined,
    getEnvironment: () => [],
    getDirectories: () => [],
    // Seeds for hash maps: fixed, so that a hook does the same on every host.
    insecureSeed: () => [0n, 0n],
    getRandomBytes: (length: bigint) => new Uint8Array(Number(length)),
  };

  return {
    standIn: (from: string, name: string): unknown =>
      allowed[name] ??
      function denied() {
        throw new Error(`the component may not use ${name} of ${from}`);
      },
    stderr: () =>
      output
        .replace(/^note: run with.*/m, "")
        .trim()
        .replaceAll("\n", " "),
  };
}
