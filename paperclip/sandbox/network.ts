/** A company network on loopback: a private certificate authority, https, and an HTTP proxy. */

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import type { AddressInfo, Server, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import type { Duplex } from "node:stream";
import { createServer as createTlsServer } from "node:tls";

export interface Certificate {
  /** The authority's own certificate, which a client must be told to trust. */
  authority: string;
  cert: string;
  key: string;
}

/** A certificate for 127.0.0.1, from an authority that is made for it. */
export function privateCertificate(): Certificate {
  const cwd = mkdtempSync(join(tmpdir(), "kiki-certificates-"));
  const issue = (name: string, more = "") => {
    const line = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`;
    execFileSync("openssl", line.trim().split(" "), { cwd, stdio: "pipe" });
  };
  const read = (file: string) => readFileSync(join(cwd, file), "utf8");
  try {
    issue("ca");
    const extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    issue("server", `-CA ca.pem -CAkey ca.key ${extensions}`);
    return { authority: read("ca.pem"), cert: read("server.pem"), key: read("server.key") };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Serves a local http server over https. */
export async function httpsInFrontOf(url: string, { cert, key }: Certificate) {
  const server = createTlsServer({ cert, key }, (client) => joinTo(client, new URL(url).port));
  const { port, stop } = await listen(server);
  return { url: `https://127.0.0.1:${port}`, stop };
}

/** Tunnels to this machine only, for those who give `login`. `tunnels` lists where to. */
export async function startProxy(login: string) {
  const tunnels: string[] = [];
  const server = createServer((_, response) => response.writeHead(405).end());
  server.on("connect", ({ url = "", headers }, client) => {
    const port = /^127\.0\.0\.1:(\d+)$/.exec(url)?.[1];
    if (headers["proxy-authorization"] !== `Basic ${btoa(login)}` || !port) {
      client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      return;
    }
    tunnels.push(url);
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    joinTo(client, port);
  });
  const { port, stop } = await listen(server);
  return { url: `http://127.0.0.1:${port}`, tunnels, stop };
}

function joinTo(client: Duplex, port: string) {
  pipeline(client, connect(Number(port), "127.0.0.1"), client, () => client.destroy());
}

async function listen(server: Server) {
  const sockets: Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, stop };
}
