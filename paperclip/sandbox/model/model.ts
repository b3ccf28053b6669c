/** One account at a model provider, served on loopback by this process. No model is behind it. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { finishes } from "./minds.ts";
import type { Mind, Move } from "./minds.ts";
import { openAi } from "./openai.ts";
import type { Question } from "./provider.ts";

const CHARACTERS_PER_TOKEN = 4;
const USUAL_WAIT_SECONDS = 3_600;
const TITLE = { say: '{"title": "Work"}' };

export class Model {
  /** Replace it to change the answers from then on. */
  mind: Mind;
  /** Oldest first, without those on the side. */
  readonly questions: Question[] = [];
  /** The other hosts that the agents tried to reach through this server, which is their proxy. */
  readonly refusedHosts: string[] = [];
  #port = 0;
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error: unknown) => {
      // An agent would retry a 500 for minutes.
      console.error("The stand-in model failed.", error);
      response.writeHead(400).end(String(error));
    });
  });

  private constructor(mind: Mind) {
    this.mind = mind;
    this.#server.on("connect", ({ url = "" }, client) => {
      this.refusedHosts.push(url);
      client.destroy();
    });
    this.#server.on("connection", (socket) => socket.unref());
  }

  /** It keeps no process alive, so it needs no stopping. */
  static async start(mind = finishes): Promise<Model> {
    const model = new Model(mind);
    await model.listen();
    return model;
  }

  get url() {
    return `http://127.0.0.1:${this.#port}`;
  }

  async listen() {
    await once(this.#server.listen(this.#port, "127.0.0.1").unref(), "listening");
    this.#port = (this.#server.address() as AddressInfo).port;
  }

  /** Refuses connections until `listen`. */
  async close() {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const { host, pathname } = new URL(request.url ?? "", this.url);
    const isOurs = this.url.endsWith(`//${host}`);
    if (!isOurs) this.refusedHosts.push(host);
    const provider = [anthropic, openAi].find(({ path }) => isOurs && path === pathname);
    if (!provider) {
      response.writeHead(404).end();
      return;
    }
    const sent = await text(request);
    const body = JSON.parse(sent) as { stream?: boolean };
    const question = provider.read(body);
    if (!question.isAside) this.questions.push(question);
    const move: Move = question.isAside ? TITLE : this.mind(question);

    const json = { "content-type": "application/json" };
    if (move !== "stalls" && "refuse" in move) {
      const refusal = provider.refusals(question.model, move.wait ?? USUAL_WAIT_SECONDS)[
        move.refuse
      ];
      response.writeHead(refusal.status, { ...json, ...refusal.headers });
      response.end(JSON.stringify(refusal.body));
      return;
    }
    const usage = { input: Math.ceil(sent.length / CHARACTERS_PER_TOKEN), output: 100 };
    const stalls = move === "stalls";
    const { events, whole } = provider.write(stalls ? { say: "" } : move, question.model, usage);
    if (body.stream) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of stalls ? events.slice(0, 1) : events) {
        response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      }
      if (!stalls) response.end();
    } else if (!stalls) {
      response.writeHead(200, json).end(JSON.stringify(whole));
    }
  }
}
