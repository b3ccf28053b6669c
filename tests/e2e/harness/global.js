// Starts the one Paperclip that the test files share.

import { Server } from "../../../paperclip/sandbox/server.ts";

let server;

export async function globalSetup() {
  server = await Server.create();
  try {
    await server.start();
    await server.installKiki();
  } catch (error) {
    await server.remove();
    throw error;
  }
  process.env.KIKI_E2E_SERVER = JSON.stringify(server.address);
}

export async function globalTeardown() {
  await server?.remove();
}
