// Makes the engine compress better, by about a tenth. gzip looks back only 32 KB, and the many copies of each
// generic function lie far apart, so functions that start alike are put side by side.

import binaryen from "binaryen";

const SECTION = { custom: 0, imports: 2, code: 10 };
const FUNCTION_NAMES = 1;
const HEADER_BYTES = 8;

/** Reads the parts of a module, whose numbers are in LEB128. */
class PartReader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** The bytes that follow their own count. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

/**
 * @param {number} value
 * @returns {number[]}
 */
const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);

/** @param {number[]} bytes */
const sized = (bytes) => [...number(bytes.length), ...bytes];

/**
 * A section that names each function by the rank of its code. Binaryen can sort functions only by name.
 * @param {Buffer} wasm
 */
function namesByRank(wasm) {
  const reader = new PartReader(wasm.subarray(HEADER_BYTES));
  const sections = new Map();
  while (reader.at < reader.bytes.length) sections.set(reader.number(), new PartReader(reader.sized()));
  // The engine imports nothing but functions, which have the first indexes.
  const imports = sections.get(SECTION.imports).number();
  const code = sections.get(SECTION.code);
  const functions = Array.from({ length: code.number() }, () => ({ body: code.sized(), name: "" }));
  for (const [rank, ranked] of functions.toSorted((one, other) => one.body.compare(other.body)).entries()) {
    ranked.name = String(rank).padStart(6, "0");
  }
  const names = functions.flatMap(({ name }, at) => [...number(imports + at), ...sized([...Buffer.from(name)])]);
  const content = [...sized([...Buffer.from("name")]), FUNCTION_NAMES, ...sized([...number(functions.length), ...names])];
  return Buffer.from([SECTION.custom, ...sized(content)]);
}

/** @param {Buffer} wasm A module without names. */
export function shrunk(wasm) {
  const module = binaryen.readBinary(Buffer.concat([wasm, namesByRank(wasm)]));
  // What Rust uses by default. With more, Binaryen could write what a browser does not know.
  const { BulkMemory, BulkMemoryOpt, Multivalue, MutableGlobals, NontrappingFPToInt, ReferenceTypes, SignExt } = binaryen.Features;
  module.setFeatures(BulkMemory | BulkMemoryOpt | Multivalue | MutableGlobals | NontrappingFPToInt | ReferenceTypes | SignExt);
  module.runPasses(["duplicate-function-elimination", "reorder-functions-by-name"]);
  return module.emitBinary();
}
