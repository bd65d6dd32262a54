import { TranscriptReader } from "../transcripts/reader.ts";
import { serveWorker } from "./spawn.ts";

serveWorker(new TranscriptReader());
