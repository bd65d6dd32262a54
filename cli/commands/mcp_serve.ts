import { serveMcp } from "../../mcp/server.ts";
import { type Command, parseFlags } from "../command.ts";

export default {
  usage: "",
  description:
    "Serves tma1's tools to an agent over MCP, on standard input and output. Agents start it themselves once\n" +
    "`tma1 install` has registered it. The tools answer from the running server.",
  flags: {},
  examples: ["claude mcp add tma1 -- tma1 mcp-serve", "TMA1_PORT=14319 tma1 mcp-serve"],

  async run(args: string[]): Promise<void> {
    parseFlags(args, {});
    await serveMcp(async (service, call) => (await import("../ask_server.ts")).askServer(service, call));
  },
} satisfies Command;
