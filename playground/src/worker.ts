// Runs the library. It is sent the compiled module, and then one request at a time.

import start, { respond } from "../generated/puzzler.js";
import type { Request, WorkerMessage } from "./protocol";

const send = (message: WorkerMessage) => postMessage(message);

let panic: string | null = null;
let started: ReturnType<typeof start>;

Object.assign(globalThis, {
  puzzlerHost: {
    event: (json: string) => send(JSON.parse(json)),
    panic: (message: string) => {
      panic = message;
    },
  },
});

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (!Array.isArray(data)) {
    started = start({ module_or_path: data });
    return;
  }
  try {
    const { memory } = await started;
    send({ event: "reply", reply: JSON.parse(respond(...(data as Request))), memory: memory.buffer.byteLength });
  } catch (error) {
    // Rust aborts, with no panic, when it is refused memory.
    const isAbort = error instanceof WebAssembly.RuntimeError && error.message.includes("unreachable");
    send({ event: "crash", cause: panic ?? (isAbort ? null : String(error)) });
  }
};
