import { readExport } from "../read_export.ts";
import { serveWorker } from "./spawn.ts";

const api = { readExport };
export type OtlpWorker = typeof api;

serveWorker(api);
