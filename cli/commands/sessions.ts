import {
  type ConversationMessage,
  ConversationMessageSchema,
  ListSessionsResponseSchema,
  SessionService,
  SessionSummarySchema,
} from "../../proto/gen/tma1/v1/session_pb.ts";
import { clipText } from "../../shared/clip.ts";
import { UserError } from "../../shared/errors.ts";
import { askServer } from "../ask_server.ts";
import { type Command, type Parsed, parseFlags, refuseBoth } from "../command.ts";
import { print, printJson, printTable } from "../output/print.ts";
import { terminalLine } from "../output/terminal_text.ts";
import { costText, idPrefix, localTime, plainJson } from "../sessions/present.ts";
import { MARKDOWN, renderMessage, renderSummary, TEXT } from "../sessions/render_session.ts";
import { countOf, SCOPE_FLAGS, scopeOf } from "../sessions/scope.ts";

const PAGE = 2000;
/** Where the plain text cuts a tool's arguments and output. */
const TOOL_CHARS = 600;

const flags = {
  ...SCOPE_FLAGS,
  limit: { type: "string", short: "n", value: "n", default: "20", help: "How many sessions to list" },
  markdown: { type: "boolean", help: "Print one session as Markdown, with nothing cut" },
  json: { type: "boolean", help: "Print JSON, with nothing cut" },
} as const;
type Values = Parsed<typeof flags>["values"];

export default {
  usage: "[flags] [id]",
  description: "Lists this project's sessions, the most recent first, from the running server.\n" +
    "With an id, or at least 6 characters of one, it prints that session and its conversation.",
  flags,
  examples: [
    "tma1 sessions",
    "tma1 sessions --all-projects --agent codex --days 7",
    "tma1 sessions b2f5d22a --markdown > session.md",
  ],

  async run(args: string[]): Promise<void> {
    const { values, positionals: [id] } = parseFlags(args, flags, 1);
    refuseBoth(values, "json", "markdown");
    if (values.markdown && id === undefined) throw new UserError("--markdown prints one session. Give its id.");
    await (id === undefined ? list(values) : show(await wholeId(id), values));
  },
} satisfies Command;

async function list(values: Values): Promise<void> {
  const { filter, place, described } = await scopeOf(values);
  const limit = countOf("limit", values.limit, 1000);
  const listed = await askServer(SessionService, (client) => client.listSessions({ filter, place, limit }));
  if (values.json) return printJson(plainJson(ListSessionsResponseSchema, listed));
  if (listed.total === 0) return console.error("%s", terminalLine(`There is no such session${described}`));
  await printTable(
    [
      ...["Session", "Last active", "Agent", "Project"].map((title) => ({ title })),
      ...["Tools", "Cost"].map((title) => ({ title, numeric: true })),
      { title: "Task" },
    ],
    listed.sessions.map(({ head, totals }) => {
      const { sessionId, lastActivityAt, agentSource, project, title = "" } = head!;
      const cost = costText(totals!);
      return [
        idPrefix(sessionId),
        localTime(lastActivityAt),
        agentSource,
        project,
        totals!.toolCalls,
        cost,
        clipText(title, 100),
      ];
    }),
  );
  if (listed.total > limit) console.error(`These are ${limit} of ${listed.total}. --limit lists more.`);
}

async function wholeId(id: string): Promise<string> {
  const { candidates } = await askServer(SessionService, (client) => client.resolveSession({ id }));
  if (candidates.length === 1) return candidates[0]!.sessionId;
  const lines = candidates.length === 0
    ? [`There is no session "${id}". Give at least 6 characters of an id from \`tma1 sessions\`.`]
    : [
      `"${id}" may mean any of these:`,
      ...candidates.map(({ sessionId, title = "" }) => `  ${sessionId}  ${clipText(title, 70)}`),
    ];
  throw new UserError(lines.map(terminalLine).join("\n"));
}

async function show(sessionId: string, { json, markdown }: Values): Promise<void> {
  const summary = await askServer(SessionService, (client) => client.getSessionSummary({ sessionId }));
  if (json) {
    const messages = (await Array.fromAsync(pagesOf(sessionId))).flat()
      .map((message) => plainJson(ConversationMessageSchema, message));
    return printJson({ ...plainJson(SessionSummarySchema, summary), actions: undefined, messages });
  }
  const layout = markdown ? MARKDOWN : TEXT;
  await print(renderSummary(summary, layout));
  for await (const messages of pagesOf(sessionId)) {
    await print(messages.map((message) => renderMessage(markdown ? message : shortened(message), layout)).join(""));
  }
}

function shortened(message: ConversationMessage): ConversationMessage {
  const isWritten = message.author === "person" || message.messageType === "assistant";
  return isWritten ? message : { ...message, content: clipText(message.content, TOOL_CHARS) };
}

async function* pagesOf(sessionId: string): AsyncGenerator<ConversationMessage[]> {
  for (let offset = 0, total = 1; offset < total; offset += PAGE) {
    const page = await askServer(
      SessionService,
      (client) => client.getConversation({ sessionId, offset, limit: PAGE }),
    );
    total = page.total;
    yield page.messages;
  }
}
