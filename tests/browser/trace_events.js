// Prints what the importer of Chrome's DevTools finds in a file of Trace Event JSON.
"use strict";

const fs = require("node:fs");
const { pathToFileURL } = require("node:url");

/** @param {string} path */
async function describe(path) {
  const engine = require.resolve("@paulirish/trace_engine/analyze-trace.mjs");
  const { analyzeEvents } = await import(pathToFileURL(engine).href);
  const { parsedTrace } = await analyzeEvents(
    JSON.parse(fs.readFileSync(path, "utf8")).traceEvents,
  );
  const { Meta, Renderer, Flows } = parsedTrace.data;
  const found = { processes: {}, slices: {}, flows: [] };

  for (const [pid, event] of Meta.processNames) found.processes[pid] = event.args.name;
  for (const { threads } of Renderer.processes.values()) {
    for (const [tid, { entries }] of threads) found.slices[tid] = entries.map(({ name }) => name);
  }
  found.flows = Flows.flows.map((flow) => flow.map(({ tid }) => tid));
  console.log(JSON.stringify(found));
}

describe(process.argv[2]);
