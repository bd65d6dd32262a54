import "./traces.css";
import type { VNode } from "preact";
import { TraceList } from "./list.tsx";
import { TraceView } from "./trace.tsx";

export default function Traces({ path: [traceId] }: { path: string[] }): VNode {
  return traceId ? <TraceView traceId={traceId} /> : <TraceList />;
}
