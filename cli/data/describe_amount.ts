import type { DataAmount } from "../../proto/gen/tma1/v1/data_pb.ts";
import { counted } from "../output/numbers.ts";

export function describeAmount({ sessions, calls, messages }: DataAmount): string {
  return `${counted(sessions, "session")}, ${counted(calls, "model call")} and ${counted(messages, "message")}`;
}
