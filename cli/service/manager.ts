import type { Environment } from "../../shared/paths.ts";
import type { Settings } from "../../shared/settings.ts";

/** The server as a service manager is told to run it. */
export interface Service {
  settings: Settings;
  /** That of the person who manages it. */
  env: Environment;
  command: [string, ...string[]];
  /** What the server's environment gains. */
  variables: Record<string, string>;
  logPath: string;
}

/** One way to keep the server running. Each method throws a `UserError` if the system refuses. */
export interface ServiceManager {
  /** What the user would call it. */
  title: string;
  /** The file that describes the service to the system. */
  definition?(service: Service): { path: string; text: string };
  /** Called once the definition is written. From then on the server starts at login. */
  register?(service: Service): Promise<unknown>;
  /** Called before the definition is removed. */
  unregister?(service: Service): Promise<unknown>;
  start(service: Service): Promise<unknown>;
  /** Resolves once the server that it started is gone. Stopping what is not running is no error. */
  stop(service: Service): Promise<unknown>;
}
