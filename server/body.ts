/** The most that any request may hold, after decompression too. */
export const MAX_BODY_BYTES = 32 << 20;
export const TOO_LARGE = `The request is larger than the limit of ${MAX_BODY_BYTES >> 20} MiB.`;

/** @returns undefined, and soon, for a body past the limit. */
export async function readBody(request: Request): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const declared = request.headers.get("content-length");
  if (declared !== null && !request.headers.has("transfer-encoding")) {
    return Number(declared) > MAX_BODY_BYTES ? undefined : await request.bytes();
  }
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const part of request.body?.values({ preventCancel: true }) ?? []) {
    if ((size += part.length) > MAX_BODY_BYTES) return undefined;
    parts.push(part);
  }
  return await new Blob(parts).bytes();
}
