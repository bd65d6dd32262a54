import { serverUrl, type Settings } from "../../shared/settings.ts";

/** Whether an endpoint that the user wrote leads to this tma1. */
export function pointsAtServer(endpoint: unknown, settings: Settings): boolean {
  const origin = (url: string): string | undefined => URL.parse(url)?.origin.replace("//localhost:", "//127.0.0.1:");
  return origin(String(endpoint)) === origin(serverUrl(settings));
}
