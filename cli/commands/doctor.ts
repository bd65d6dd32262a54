import { healthCommand } from "../doctor/health_command.ts";

export default healthCommand(
  "doctor",
  "Checks the server, the store, each agent's hooks, MCP and OTLP, skipped lines and prices.",
);
