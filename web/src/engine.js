// The engine in a worker, which answers one request after another.

/** @import { Message, Progress, Replies, Request } from "./types.js" */

/** WebAssembly never gives memory back, so a worker that has taken this much is replaced. */
const MOST_KEPT_BYTES = 128 << 20;

/** The reason why a request has no reply, if that was asked for. */
export class Stopped extends Error {}

/**
 * @typedef {object} Job
 * @property {Request & { ask: keyof Replies }} request
 * @property {(progress: Progress) => void} [onProgress]
 * @property {(reply: any) => void} resolve
 * @property {(reason: Error) => void} reject
 */

export async function compileEngine() {
  const response = await fetch("engine.wasm");
  if (!response.ok) throw new Error(`engine.wasm: ${response.status} ${response.statusText}`);
  // Streaming needs a type that not every host sends.
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  /** The first is running. @type {Job[]} */
  #jobs = [];
  #module;
  #worker;
  #patience;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;

  /**
   * @param {WebAssembly.Module} module
   * @param {number} [patience] The milliseconds after which a request is given up.
   */
  constructor(module, patience) {
    this.#module = module;
    this.#patience = patience;
    this.#worker = this.#newWorker();
  }

  /**
   * It takes the place of a request of the same sort that is still waiting.
   * @template {keyof Replies} Ask
   * @param {Ask} ask
   * @param {Request} request
   * @param {(progress: Progress) => void} [onProgress]
   * @returns {Promise<Replies[Ask]>}
   */
  ask(ask, request, onProgress) {
    const outdated = this.#jobs.findIndex((job, at) => at > 0 && job.request.ask === ask);
    if (outdated > 0) this.#jobs.splice(outdated, 1)[0].reject(new Stopped());
    return new Promise((resolve, reject) => {
      if (this.#jobs.push({ request: { ...request, ask }, onProgress, resolve, reject }) === 1) this.#begin();
    });
  }

  /** A busy worker reads no messages, and a static host offers no shared memory, so the worker is ended. */
  stop() {
    if (this.#jobs.length > 0) this.#replaceWorker();
    for (const job of this.#jobs.splice(0)) job.reject(new Stopped());
    this.#begin();
  }

  #newWorker() {
    const worker = new Worker("worker.js");
    worker.onmessage = (event) => this.#receive(event.data);
    worker.onerror = () => this.#jobs.length > 0 && this.#receive({ failure: "its worker could not be started" });
    worker.postMessage(this.#module);
    return worker;
  }

  #replaceWorker() {
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = this.#newWorker();
  }

  #begin() {
    clearTimeout(this.#watchdog);
    if (this.#jobs.length === 0) return;
    this.#worker.postMessage(this.#jobs[0].request);
    if (this.#patience) this.#watchdog = setTimeout(() => this.#receive({ failure: "it took too long" }), this.#patience);
  }

  /** @param {Message} message */
  #receive(message) {
    if ("progress" in message) {
      this.#jobs[0]?.onProgress?.(message.progress);
      return;
    }
    const job = this.#jobs.shift();
    if (job && ("failure" in message || message.memory > MOST_KEPT_BYTES)) this.#replaceWorker();
    this.#begin();
    if ("failure" in message) job?.reject(new Error(`The engine gave up: ${message.failure}.`));
    else job?.resolve(message.reply);
  }
}
