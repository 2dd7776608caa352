// A symbol server for the tests, on loopback. It prints its port, and logs each request's path.
// Below /moved it redirects, below /failing it fails, and below /cut it breaks off.
// Usage: node symbol-server.js STORE LOG
"use strict";

const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");

const [store = "", log = ""] = process.argv.slice(2);

/**
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
function answer(request, response) {
  const url = request.url ?? "";
  const file = path.join(store, path.normalize(decodeURIComponent(url)));
  fs.appendFileSync(log, `${url}\n`);
  if (url.startsWith("/moved/")) {
    response.writeHead(302, { Location: url.slice("/moved".length) }).end();
  } else if (url.startsWith("/failing/")) {
    response.writeHead(503).end();
  } else if (url.startsWith("/cut/")) {
    response
      .writeHead(200, { "Content-Length": 9999 })
      .write("Microsoft", () => response.destroy());
  } else if (fs.existsSync(file)) {
    response.end(fs.readFileSync(file));
  } else {
    response.writeHead(404).end();
  }
}

const server = http.createServer(answer).listen(0, "127.0.0.1", () => {
  console.log(/** @type {import("node:net").AddressInfo} */ (server.address()).port);
});
