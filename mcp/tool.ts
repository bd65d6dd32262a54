import type { DescService } from "@bufbuild/protobuf";
import type { Client } from "@connectrpc/connect";
import * as v from "valibot";
import type { Caller } from "./caller.ts";

/** Makes one call to the tma1 server. @throws {UserError} with the server's own words, or with how to start one. */
export type Ask = <Service extends DescService, Reply>(
  service: Service,
  call: (client: Client<Service>) => Promise<Reply>,
) => Promise<Reply>;

export interface CallContext {
  ask: Ask;
  caller: Caller;
}

type Fields<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

export interface Tool<
  Input extends v.ObjectEntries = v.ObjectEntries,
  Output extends v.ObjectEntries = v.ObjectEntries,
> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  /** `note` says why there is nothing, or what to do next. A failure is thrown, and never a note. */
  run(args: Fields<Input>, context: CallContext): Promise<Fields<Output> & { note?: string }>;
}

export function defineTool<Input extends v.ObjectEntries, Output extends v.ObjectEntries>(
  tool: Tool<Input, Output>,
): Tool {
  return tool as unknown as Tool;
}
