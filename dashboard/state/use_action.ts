import { ConnectError } from "@connectrpc/connect";
import { useState } from "preact/hooks";

export interface Action<Input, Value> {
  run(input: Input): Promise<void>;
  busy: boolean;
  /** Of the last run. */
  value?: Value;
  error?: string;
}

/** For what happens only when the user asks for it. */
export function useAction<Input = void, Value = void>(act: (input: Input) => Promise<Value>): Action<Input, Value> {
  const [state, setState] = useState<Omit<Action<Input, Value>, "run">>({ busy: false });
  async function run(input: Input): Promise<void> {
    setState({ busy: true });
    try {
      setState({ busy: false, value: await act(input) });
    } catch (error) {
      setState({ busy: false, error: ConnectError.from(error).rawMessage });
    }
  }
  return { ...state, run };
}
