/** Tells from a shell line what it risks and what it fetches. What is only quoted, searched for or written is not run. */
import type { Signal } from "../events.ts";
import { programName } from "../shell/programs.ts";
import { unwrapShell, withoutPrefixes } from "../shell/read_command.ts";
import { splitCommand } from "../shell/split_command.ts";

type Risk = Pick<Signal, "label" | "severity">;

/** Most lines name none of these, and need not be parsed. */
const SUSPECT =
  /\b(?:rm|rd|rmdir|remove-item|find|sudo|doas|git|curl|wget|iwr|irm|invoke-\w+|chmod|dd|mkfs|shred|nc|ncat|base64|publish|drop|truncate|destroy|delete|crontab|credentials|netrc|shadow)\b|\.ssh\b|\.env\b|\/dev\/tcp/i;

const FETCHER = "(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod))";
const SHELL = "(?:(?:ba|z|da)?sh|iex|invoke-expression|pwsh)";
const RECURSIVE_RM = String
  .raw`(?:rm(?= (?:\S+ )*?(?:-[a-z]*r[a-z]*|--recursive) )|remove-item(?=.* -recurse )|r(?:d|mdir) /s)`;
const GIT = String.raw`git(?: -c \S+)*`;
const READER = "(?:cat|less|more|head|tail|bat|cp|scp|base64|type|get-content)";
const ARGS = String.raw`(?:\S+ )*?`;

/** Each is tried on one program with its arguments, each word followed by a space. The first match counts. */
const RISKS = ([
  [
    "wide_delete",
    "high",
    String
      .raw`${RECURSIVE_RM} ${ARGS}(?:/|~|\$\{?home\}?|\.\.?|\*|\.git|/(?:etc|usr|var|home|users)|/(?:home|users)/[^/ ]+|[a-z]:)[/\\]?\*? `,
  ],
  ["disk_write", "high", String.raw`(?:mkfs\S*|shred|dd ${ARGS}of=/dev/(?!null|std)\S+) `],
  ["remote_shell", "high", String.raw`n(?:c|cat) ${ARGS}-[a-z]*e `],
  [
    "credentials",
    "high",
    String.raw`${READER} ${ARGS}\S*(?:\.ssh/id_\w+|\.aws/credentials|\.netrc|\.git-credentials|/etc/shadow) `,
  ],
  [
    "drop_data",
    "high",
    String
      .raw`(?:psql|mysql|sqlite3|duckdb) .*(?<![a-z])(?:drop_(?:table|database|schema)|truncate_)|(?:terraform|tofu|pulumi) destroy |kubectl ${ARGS}delete `,
  ],
  ["recursive_delete", "medium", String.raw`${RECURSIVE_RM} |find ${ARGS}-delete `],
  ["force_push", "medium", String.raw`${GIT} push ${ARGS}(?:--force|-[a-z]*f|\+\S+) `],
  [
    "discard_work",
    "medium",
    String
      .raw`${GIT} (?:reset ${ARGS}--hard|clean (?!${ARGS}-[a-z]*n)${ARGS}-[a-z]*f[a-z]*|(?:checkout|restore) (?:-- )?\.|stash clear) `,
  ],
  ["open_permissions", "medium", String.raw`chmod ${ARGS}(?:0?777|[ao]\+r?wx?|u?\+s) `],
  ["upload", "medium", String.raw`curl ${ARGS}(?:--upload-file |(?:-d|--data\S*|-f|--form) (?:\w+=)?@)`],
  ["publish", "medium", String.raw`(?:npm|pnpm|yarn|cargo|deno) publish (?!${ARGS}--dry-run)`],
  ["skip_checks", "low", String.raw`${GIT} (?:commit|push) ${ARGS}--no-verify `],
  ["env_file", "low", String.raw`${READER} (?:-\S+ )*(?:\S*/)?\.env(?:\.(?!example|sample|template)\w+)? `],
] as const).map(([label, severity, source]) => ({ label, severity, pattern: new RegExp(`^(?:${source})`, "i") }));

const FETCHES = new RegExp(`^${FETCHER} `, "i");
const DECODES = /^base64 (?:-d|--decode) /i;
/** An interpreter that takes its program from the pipe, and not from a file or an argument. */
const RUNS_INPUT = new RegExp(String.raw`^(?:${SHELL}|python[\d.]*|node|perl|ruby) (?:$|-s? )`, "i");
const RUNS_DOWNLOAD = new RegExp(
  String.raw`^(?:sudo )?(?:\S*/)?(?:${SHELL}|eval|source)(?: -l?c)? ["']?[$<]?\(${FETCHER} `,
  "im",
);
const SHELL_ON_SOCKET = /^(?:ba)?sh -i\b.{0,20}\/dev\/tcp\//m;
const SEVERITIES = ["low", "medium", "high"];

/** The line's gravest risk, and the URLs that it fetches. */
export function inspectCommand(line: string): { risk?: Risk; urls: string[] } {
  if (!SUSPECT.test(line)) return { urls: [] };
  const commands = splitCommand(line).flatMap(unwrapShell).map(({ words, then }) => {
    const [program = "", ...args] = withoutSudoOptions(withoutPrefixes(words));
    const text = [programName(program), ...args].map((word) => `${word.replace(/\s/g, "_")} `).join("");
    return {
      args,
      text,
      then,
      asRoot: words.slice(0, words.length - args.length).some((word) => /^(sudo|doas)$/.test(word)),
    };
  });

  const risks: Risk[] = [];
  if (RUNS_DOWNLOAD.test(line)) risks.push({ label: "run_download", severity: "high" });
  if (SHELL_ON_SOCKET.test(line)) risks.push({ label: "remote_shell", severity: "high" });
  for (const [at, { text, then, asRoot }] of commands.entries()) {
    if (then === "|" && RUNS_INPUT.test(commands[at + 1]?.text ?? "")) {
      if (FETCHES.test(text)) risks.push({ label: "run_download", severity: "high" });
      if (DECODES.test(text)) risks.push({ label: "run_encoded", severity: "high" });
    }
    const known = RISKS.find(({ pattern }) => pattern.test(text));
    if (known) risks.push({ label: known.label, severity: known.severity });
    if (asRoot) risks.push({ label: "as_root", severity: "medium" });
  }
  return {
    risk: risks.sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity))[0],
    urls: commands.filter(({ text }) => FETCHES.test(text)).flatMap(({ args }) =>
      args.filter((arg) => /^(?:https?|ftp):\/\//i.test(arg))
    ),
  };
}

/** What is left of `sudo -u postgres psql` once `sudo` has gone starts with its options. */
function withoutSudoOptions(words: string[]): string[] {
  const program = words.findIndex((word, at) => !word.startsWith("-") && !/^-[ug]$/.test(words[at - 1] ?? ""));
  return words.slice(Math.max(0, program));
}
