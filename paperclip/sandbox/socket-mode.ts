/** What the Slack stand-in lacks, served in front of it: Socket Mode, refused tokens and lost answers. */

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import type { SlackStandIn } from "./slack.ts";

const APP_TOKEN = "xapp-kiki";
const INVALID_AUTH = { ok: false, error: "invalid_auth" };

/** The same stand-in at a new `apiUrl`. Its `stop` stops both. */
export async function withSocketMode(slack: SlackStandIn) {
  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** Each address that `apps.connections.open` gives out is good for one connection. */
  const tickets = new Set<string>();
  const sockets = new WebSocketServer({
    server,
    verifyClient: ({ req }: { req: IncomingMessage }) => tickets.delete(req.url ?? ""),
  });
  const socket = {
    /** Set to false to turn new connections away. */
    accepting: true,
    /** How many connections there have been. */
    connections: 0,
    /** The envelopes that were sent and not acknowledged. */
    unacknowledged: new Set<string>(),
    isOpen: () => sockets.clients.size > 0,
    /** Asks the client to reconnect, as Slack does every few hours. */
    refresh: () => send({ type: "disconnect", reason: "refresh_requested" }),
    /** Cuts the connection with no warning. */
    cut: () => sockets.clients.forEach((client) => client.terminate()),
  };
  const answersToLose = new Set<string>();

  sockets.on("connection", (client) => {
    socket.connections += 1;
    client.on("message", (data: Buffer) => {
      socket.unacknowledged.delete((JSON.parse(String(data)) as Envelope).envelope_id);
    });
    client.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
  });

  /** As in Slack, one connection gets it, and with none open it is lost. */
  function send(message: object) {
    [...sockets.clients].at(-1)?.send(JSON.stringify(message));
  }

  function openConnection(authorization: string) {
    if (authorization !== `Bearer ${APP_TOKEN}`) return INVALID_AUTH;
    if (!socket.accepting) return { ok: false, error: "service_unavailable" };
    const ticket = `/link/?ticket=${randomUUID()}`;
    tickets.add(ticket);
    return { ok: true, url: `ws://${address}${ticket}` };
  }

  async function forward(method: string, authorization: string, body: URLSearchParams) {
    if (!slack.tokens.some((token) => authorization === `Bearer ${token}`)) return INVALID_AUTH;
    const options = { method: "POST", headers: { authorization }, body };
    return (await (await fetch(slack.apiUrl + method, options)).json()) as unknown;
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const method = request.url?.split("/").at(-1) ?? "";
    const authorization = request.headers.authorization ?? "";
    const body = new URLSearchParams(await text(request));
    const reply: unknown =
      method === "apps.connections.open"
        ? openConnection(authorization)
        : await forward(method, authorization, body);
    if (answersToLose.delete(method)) response.destroy();
    else response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  }

  return {
    ...slack,
    apiUrl: `http://${address}/api/`,
    appToken: APP_TOKEN,
    socket,
    /** The next call of this method takes effect, and its caller never hears so. */
    loseNextAnswer: (method: string) => void answersToLose.add(method),
    async react(as: string, channel: string, ts: string, reaction: string) {
      const reacted = await slack.react(as, channel, ts, reaction);
      const item = { type: "message", channel: slack.channelIds[channel] ?? channel, ts };
      const event = { type: "reaction_added", user: slack.userIds[as], reaction, item };
      const envelope = { envelope_id: randomUUID(), type: "events_api" };
      if (socket.isOpen()) socket.unacknowledged.add(envelope.envelope_id);
      send({ ...envelope, payload: { type: "event_callback", event } });
      return reacted;
    },
    async stop() {
      socket.cut();
      server.close().closeAllConnections();
      await slack.stop();
    },
  };
}

interface Envelope {
  envelope_id: string;
}
