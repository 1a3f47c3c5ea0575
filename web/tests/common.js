import { createReadStream, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export function project(path) {
  return join(import.meta.dirname, "../..", path);
}

export function frozen(name) {
  return readFileSync(project(`tests/frozen/${name}`));
}

export function sendRange(request, response, bytes, headers = {}) {
  const [first, last = bytes.length - 1] = request.headers.range.match(/\d+/g).map(Number);
  const part = bytes.subarray(first, last + 1);
  response.writeHead(206, { ...headers, "Content-Range": `bytes ${first}-${first + part.length - 1}/${bytes.length}` });
  response.end(part);
}

/** Serves `dist` on loopback, and `files`, which are bytes or handlers by name. `log` gets each request. */
export async function serve(files) {
  const log = [];
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.slice(1) || "index.html";
    const path = project(`web/dist/${name}`);
    log.push({ name, method: request.method, range: request.headers.range });
    if (typeof files[name] === "function") files[name](request, response);
    else if (files[name]) sendRange(request, response, files[name]);
    else if (!existsSync(path)) response.writeHead(404).end();
    else
      createReadStream(path).pipe(
        response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }),
      );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, log, close };
}
