/** How to know what tma1 itself put into a conversation, so that search does not find its own words again. */

export function isInjectedContext(text: string): boolean {
  return text.includes("<tma1-context>");
}

/** `mcp__tma1__search_sessions` in Claude Code and Codex, `tma1-search_sessions` in Copilot CLI. */
export function isOwnTool(toolName = ""): boolean {
  return /^(mcp__tma1__|tma1-)/.test(toolName);
}
