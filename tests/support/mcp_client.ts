import { Client } from "@modelcontextprotocol/sdk/client";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import type { Tma1 } from "./server.ts";

/** The SDK's own client on a real `tma1 mcp-serve`. It checks every result against the tool's output schema. */
export class McpClient extends Client {
  pid = 0;

  static async connect(tma1: Tma1, { cwd = tma1.home, env = {} } = {}) {
    const [command, ...args] = [...tma1.command, "mcp-serve"];
    const transport = new StdioClientTransport({ command: command!, args, cwd, env: { ...tma1.env, ...env } });
    const client = new McpClient({ name: "test", version: "1" });
    await client.connect(transport);
    await client.listTools();
    client.pid = transport.pid!;
    return client;
  }

  /** @returns the result of a call that must succeed. */
  async call(name: string, args = {}, _meta = {}) {
    const { isError, content, structuredContent } = await this.callTool({ name, arguments: args, _meta });
    const [{ text }] = content as [{ text: string }];
    assert.ok(!isError, text);
    assert.deepEqual(JSON.parse(text), structuredContent);
    return JSON.parse(text);
  }

  /** @returns the message of a call that must fail. */
  async refusal(name: string, args = {}) {
    const { isError, content } = await this.callTool({ name, arguments: args });
    const [{ text }] = content as [{ text: string }];
    assert.ok(isError, text);
    return text;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}
