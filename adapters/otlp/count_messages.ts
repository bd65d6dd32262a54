import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

/** How many messages decoding would create, found without creating any. Those below `maxDepth` are not counted. */
export function countBinaryMessages(schema: DescMessage, body: Uint8Array, maxDepth: number): number {
  const reader = new BinaryReader(body);
  function count(message: DescMessage, end: number, depth: number): number {
    let messages = 1;
    while (reader.pos < end) {
      const [number, wireType] = reader.tag();
      const inner = message.fields.find((field) => field.number === number)?.message;
      if (inner && wireType === WireType.LengthDelimited && depth < maxDepth) {
        const length = reader.uint32();
        messages += count(inner, reader.pos + length, depth + 1);
      } else reader.skip(wireType, number);
    }
    return messages;
  }
  return count(schema, body.length, 0);
}
