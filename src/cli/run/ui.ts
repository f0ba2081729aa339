/** Serves the built app on loopback. Files are read once, so no request ever names a path on disk. */

import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CONTENT_POLICY } from "../../commands/app-policy.ts";
import { InputError, mention, worded } from "../../numeric/errors.ts";
import type { Values } from "../../options/schema.ts";
import { type UI_FLAGS, USUAL_PORT } from "./options.ts";

const HOST = "127.0.0.1";
const TYPES: Readonly<Record<string, string>> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

function appHandler(folder: string): RequestListener {
  const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(join(folder, name))]));
  return ({ method, url = "/" }, response) => {
    const path = url.split("?")[0].replace(/^\/$/, "/index.html");
    const body = files.get(path);
    if (method !== "GET" && method !== "HEAD") return response.writeHead(405, { Allow: "GET, HEAD" }).end();
    if (!body) return response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    response.writeHead(200, {
      "Content-Type": `${TYPES[extname(path)] ?? "text/plain"}; charset=utf-8`,
      "Content-Security-Policy": CONTENT_POLICY,
      "X-Content-Type-Options": "nosniff",
      "Cache-Control": "no-cache",
    });
    return response.end(body);
  };
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === "EADDRINUSE" ? "it is in use" : message;
    const wording = worded`cannot serve on port ${port}: ${reason}; choose another with ${mention("port")}`;
    throw new InputError(wording, { option: "port" });
  }
}

export async function run({ port }: Values<typeof UI_FLAGS>): Promise<void> {
  const folder = fileURLToPath(new URL("app", import.meta.url));
  if (!existsSync(folder)) throw new InputError("the app is not built; run npm run build, then node dist/cli.js ui");
  const server = createServer(appHandler(folder));
  if (port === undefined) await listen(server, USUAL_PORT).catch(() => listen(server, 0));
  else await listen(server, port);
  process.stdout.write(`http://${HOST}:${(server.address() as AddressInfo).port}/\n`);
  process.stderr.write(`Open that address in a browser; Ctrl+C stops the server. The app's files are in ${folder}\n`);
}
