// A draft as text for an address. It goes after the `#`, which a browser sends to no server.

import type { Draft } from "./protocol";

/** A short link can unpack to a great deal. */
const MOST_BYTES = 16 << 20;

export async function pack({ spec, grid, bare }: Draft) {
  const stream = new Blob([JSON.stringify({ spec, grid, bare })])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the text is damaged. */
export async function unpack(text: string): Promise<Draft> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, sink) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError("the draft is too large");
      sink.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  const { spec, grid, bare } = await new Response(stream).json();
  if (typeof spec !== "string" || typeof grid !== "string") throw new TypeError("this is not a draft");
  return { spec, grid, bare: bare === true };
}
