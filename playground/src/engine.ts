import wasmUrl from "../generated/puzzler_bg.wasm?url";
import type { Draft, JobEvent, Jobs, Problem, Reply, Request, WorkerMessage } from "./protocol";

/** A quarter of the device's memory, where the browser tells it, and at most a gigabyte. */
const MEMORY_LIMIT = Math.round(Math.min((navigator as { deviceMemory?: number }).deviceMemory ?? 4, 4) * 2 ** 28);

const compiled = WebAssembly.compileStreaming(fetch(wasmUrl));

function failure(message: string, hint: string): Reply<never> {
  const problem: Problem = { isWarning: false, message, hint, at: null };
  return { problems: [problem] };
}

function crash(cause: string | null) {
  return cause === null
    ? failure("the search ran out of memory", "try a smaller board, or the `puzzler` command, which can use more")
    : failure(`a fault in puzzler: ${cause}`, "please report it, with a link from Share");
}

/** The library in a worker. Its jobs are done in turn. */
export class Engine {
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();
  /** How many times it has been stopped. A job that was asked for before then is dropped. */
  #stops = 0;
  /** Gives the current job its reply. */
  #settle?: (reply: Reply<unknown> | null) => void;

  /** Gives null if the job was stopped. */
  ask<Job extends keyof Jobs>(job: Job, draft: Draft, details: Jobs[Job][0], onEvent?: (event: JobEvent) => void) {
    const { spec, grid, bare } = draft;
    const request: Request = [JSON.stringify({ ...details, job, bare, memory: MEMORY_LIMIT }), spec, grid];
    const stops = this.#stops;
    const reply = this.#queue
      .then(() => compiled)
      .then((module) => (stops === this.#stops ? this.#run(module, request, onEvent) : null))
      .catch((error) => failure(`puzzler could not be loaded: ${error}`, "reload the page"));
    this.#queue = reply;
    return reply as Promise<Reply<Jobs[Job][1]> | null>;
  }

  /** A worker that is searching hears no messages, so the only way to stop it is to end it. */
  stop() {
    this.#stops++;
    if (this.#settle) this.#discardWorker(null);
  }

  #run(module: WebAssembly.Module, request: Request, onEvent?: (event: JobEvent) => void) {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
      this.#worker.postMessage(module);
    }
    this.#worker.onerror = () => this.#discardWorker(failure("puzzler could not be loaded", "reload the page"));
    this.#worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if (data.event === "crash") this.#discardWorker(crash(data.cause));
      // A module never gives memory back, so a worker that has used much is not kept.
      else if (data.event === "reply" && data.memory > MEMORY_LIMIT / 8) this.#discardWorker(data.reply);
      else if (data.event === "reply") this.#finish(data.reply);
      else onEvent?.(data);
    };
    this.#worker.postMessage(request);
    return new Promise<Reply<unknown> | null>((resolve) => {
      this.#settle = resolve;
    });
  }

  #discardWorker(reply: Reply<unknown> | null) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(reply);
  }

  #finish(reply: Reply<unknown> | null) {
    this.#settle?.(reply);
    this.#settle = undefined;
  }
}
