import { Code, ConnectError, type ConnectRouter, createConnectRouter, type Interceptor } from "@connectrpc/connect";
import { createFetchHandler } from "@connectrpc/connect/protocol";
import { Hono } from "hono";
import { isUserError, messageOf } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { MAX_BODY_BYTES } from "../body.ts";

/** Connect hides the cause of a failure by default. Our callers are the user's own tools, which should show it. */
const explainFailures: Interceptor = (next) => async (request) => {
  try {
    return await next(request);
  } catch (error) {
    if (error instanceof ConnectError) throw error;
    if (isUserError(error)) throw new ConnectError(error.message, Code.InvalidArgument);
    log("error", "A request failed", { method: request.method.name, error: messageOf(error) });
    throw new ConnectError(messageOf(error), Code.Internal);
  }
};

export const INTERCEPTORS = [explainFailures];

/** Serves the services that `register` adds, each method at `/<service>/<method>`. */
export function connectRoutes(register: (router: ConnectRouter) => void): Hono {
  const options = { grpc: false, grpcWeb: false, readMaxBytes: MAX_BODY_BYTES, interceptors: INTERCEPTORS };
  const router = createConnectRouter(options);
  register(router);
  const routes = new Hono();
  for (const handler of router.handlers) {
    const handle = createFetchHandler(handler);
    // No method uses the request's signal, and reading it makes Deno print a warning into the server's log.
    routes.all(
      handler.requestPath,
      ({ req: { raw: { url, method, headers, body } } }) => handle(new Request(url, { method, headers, body })),
    );
  }
  return routes;
}
