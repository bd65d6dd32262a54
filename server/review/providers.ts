/** Each provider's SDK is loaded when it is first asked something. */
import type { Settings } from "../../shared/settings.ts";

export interface Question {
  apiKey: string;
  model: string;
  instructions: string;
  material: string;
}

interface Provider {
  defaultModel: string;
  ask(question: Question): Promise<string>;
}

const CLIENT = { timeout: 120_000, maxRetries: 1, logLevel: "off" } as const;
const MAX_TOKENS = 8192;

export const PROVIDERS: Record<Settings["llmProvider"], Provider> = {
  anthropic: {
    defaultModel: "claude-sonnet-5-5",
    async ask({ apiKey, model, instructions, material }): Promise<string> {
      const { Anthropic } = await import("@anthropic-ai/sdk");
      // Or the SDK would also send the token that an agent has in the environment.
      const { content } = await new Anthropic({ ...CLIENT, apiKey, authToken: null }).messages.create({
        model,
        max_tokens: MAX_TOKENS,
        system: instructions,
        messages: [{ role: "user", content: material }],
      });
      return content.map((block) => block.type === "text" ? block.text : "").join("");
    },
  },
  openai: {
    defaultModel: "gpt-5.4-mini",
    async ask({ apiKey, model, instructions, material }): Promise<string> {
      const { OpenAI } = await import("openai");
      const { choices } = await new OpenAI({ ...CLIENT, apiKey }).chat.completions.create({
        model,
        max_completion_tokens: MAX_TOKENS,
        response_format: { type: "json_object" },
        messages: [{ role: "system", content: instructions }, { role: "user", content: material }],
      });
      return choices[0]?.message.content ?? "";
    },
  },
};
