// Runs the engine. Its first message is the compiled module, and each later one is a request.

/**
 * @typedef {object} EngineExports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} gordian_reserve
 * @property {() => void} gordian_answer
 */

/** @type {EngineExports | undefined} */
let engine;

/**
 * The view has to be made anew each time, since memory moves when it grows.
 * @param {number} start
 * @param {number} length
 */
const bytesAt = (start, length) => new Uint8Array(/** @type {EngineExports} */ (engine).memory.buffer, start, length);

const page = {
  milliseconds: () => performance.now(),
  /** @type {(start: number, length: number) => void} */
  send: (start, length) => postMessage(JSON.parse(new TextDecoder().decode(bytesAt(start, length)))),
};

addEventListener("message", ({ data }) => {
  try {
    if (!engine) {
      engine = /** @type {EngineExports} */ (new WebAssembly.Instance(data, { page }).exports);
      return;
    }
    // The encoder also mends half a surrogate pair, which JSON would keep as an escape.
    const whole = (/** @type {string} */ text) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text));
    const request = new TextEncoder().encode(JSON.stringify({ ...data, text: whole(data.text) }));
    bytesAt(engine.gordian_reserve(request.length), request.length).set(request);
    engine.gordian_answer();
  } catch (error) {
    // A panic has sent its own message by now, so what is left is a lack of stack or of memory.
    postMessage({ failure: `this puzzle is too large or nests too deeply for a browser (${error})` });
  }
});
