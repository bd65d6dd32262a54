import {
  SearchResponseSchema,
  SearchService,
  type SessionHits,
  type Snippet,
} from "../../proto/gen/tma1/v1/search_pb.ts";
import { clipText } from "../../shared/clip.ts";
import { askServer } from "../ask_server.ts";
import { type Command, parseFlags } from "../command.ts";
import { print, printJson } from "../output/print.ts";
import { styled } from "../output/styled.ts";
import { terminalLine } from "../output/terminal_text.ts";
import { idPrefix, localTime, plainJson } from "../sessions/present.ts";
import { countOf, SCOPE_FLAGS, scopeOf } from "../sessions/scope.ts";

const flags = {
  ...SCOPE_FLAGS,
  limit: { type: "string", short: "n", value: "n", default: "10", help: "How many sessions to show" },
  snippets: { type: "string", value: "n", default: "3", help: "How many matches to show of each" },
  json: { type: "boolean", help: "Print JSON" },
} as const;

export default {
  usage: "[flags] <words>",
  description:
    "Finds the sessions in which one message holds all the words, in any order and any letter case, on the\n" +
    "running server. Double quotes make a phrase; other punctuation is text. If whole words find nothing, parts of\n" +
    "words are tried. A word that starts with a dash goes after `--`.",
  flags,
  examples: [
    "tma1 search connection pool timeout",
    `tma1 search '"cannot find module"' --all-projects --days 30`,
    "tma1 search src/cart.ts --agent codex --json",
    "tma1 search -- --force-with-lease",
  ],

  async run(args: string[]): Promise<void> {
    const { values, positionals } = parseFlags(args, flags, Infinity);
    const { filter, place, described } = await scopeOf(values);
    const [limit, snippetLimit] = [countOf("limit", values.limit, 100), countOf("snippets", values.snippets, 20)];
    const query = positionals.join(" ");
    const found = await askServer(
      SearchService,
      (client) => client.search({ query, filter, place, limit, snippetLimit }),
    );
    if (values.json) return printJson({ query, ...plainJson(SearchResponseSchema, found) });

    await print(found.sessions.map(renderHits).join("\n"));
    const notes = [
      found.sessions.length === 0
        ? `Nothing matches${described}`
        : found.matchMode === "substring" && "Whole words found nothing, so these match parts of words.",
      found.hasMore && "There may be more sessions. --limit shows them.",
      found.incomplete && "History is still being imported, so there may be more to find.",
    ];
    for (const note of notes) if (note) console.error("%s", terminalLine(note));
  },
} satisfies Command;

function renderHits({ head, hitCount, moreHits, snippets }: SessionHits): string {
  const { sessionId, agentSource, project, lastActivityAt, title } = head!;
  const hits = `${hitCount}${moreHits ? "+" : ""} ${hitCount === 1 && !moreHits ? "hit" : "hits"}`;
  const facts = [localTime(lastActivityAt), agentSource, project, hits, title && clipText(title, 60)].filter(Boolean);
  const heading = `${styled("bold", terminalLine(idPrefix(sessionId)))}  ${
    styled("dim", terminalLine(facts.join(" · ")))
  }`;
  return [heading, ...snippets.map(renderSnippet), ""].join("\n");
}

function renderSnippet({ messageType, toolName, text, highlights }: Snippet): string {
  const pieces = highlights.map(({ start, end }, at) =>
    terminalLine(text.slice(highlights[at - 1]?.end ?? 0, start)) +
    styled(["bold", "yellow"], terminalLine(text.slice(start, end)))
  );
  const rest = terminalLine(text.slice(highlights.at(-1)?.end));
  return `  ${styled("dim", `${terminalLine(toolName ?? messageType)}:`)} ${pieces.join("")}${rest}`;
}
