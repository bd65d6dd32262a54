export const PROVIDER_NAMES = { anthropic: "Anthropic", openai: "OpenAI" };
