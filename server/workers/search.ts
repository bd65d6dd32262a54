import { IndexWriter } from "../../store/search/fts/writer.ts";
import { serveWorker } from "./spawn.ts";

serveWorker(new IndexWriter());
