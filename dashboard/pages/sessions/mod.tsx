import "./sessions.css";
import type { VNode } from "preact";
import { SessionList } from "./list.tsx";
import { Session } from "./session.tsx";

export default function Sessions({ path: [sessionId] }: { path: string[] }): VNode {
  return sessionId ? <Session sessionId={sessionId} /> : <SessionList />;
}
