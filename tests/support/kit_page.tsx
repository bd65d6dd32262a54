/** A page that shows parts of the dashboard's kit on their own. It has no content security policy to fall back on. */
import "../../dashboard/styles/main.css";
import { signal } from "@preact/signals";
import { render } from "preact";
import { Markdown } from "../../dashboard/kit/markdown.tsx";
import { Waterfall } from "../../dashboard/kit/waterfall.tsx";

const selected = signal<string>();
const Steps = ({ steps }) => (
  <Waterfall
    label="Steps"
    steps={steps}
    selected={selected.value}
    onSelect={(id) => selected.value = id}
  />
);

Object.assign(globalThis, {
  showMarkdown: (text: string) =>
    render(
      <main>
        <Markdown text={text} />
      </main>,
      document.body,
    ),
  showSteps: (steps: object[]) =>
    render(
      <main>
        <Steps steps={steps} />
      </main>,
      document.body,
    ),
});
