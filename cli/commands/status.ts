import { healthCommand } from "../doctor/health_command.ts";

export default healthCommand("status", "Says in a few lines whether the server runs and which agents are wired.");
