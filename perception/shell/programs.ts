/** What a command is for, told by its first words. */
export type Purpose = "test" | "build" | "lint" | "look" | "chore" | "run";

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Programs that print the files they are given. */
export const PAGERS = names("cat bat head tail nl less more sed get-content");

/** They change no file, and a non-zero exit is an answer rather than a fault. */
const LOOKERS = names(`
  : [ [[ ag awk basename cd cmp column cut date df diff dirname done du echo egrep esac exit export false fd fgrep fi file
  find for grep id jq ls lsof nc netstat pgrep ping popd printenv printf ps pushd pwd readlink realpath rg set sleep sort
  ss stat test tr tree true type uname uniq unset wait wc which whoami command }`);
const LOOKING_CMDLET = /^(get|select|where|format|group|measure|sort|test|write)-[a-z]+$/;
const GIT_LOOKS = names("blame cat-file check-ignore describe diff grep log ls-files rev-list rev-parse show status");

/** They may change files, but their failure is not a failing build. */
const CHORES = names(`
  . chmod cp curl gh git kill killall ln mkdir mv open perl pkill rm rmdir sed source tee touch wget xargs find`);

/** A task runner with its options, up to the task's name. */
const RUNNER =
  /(?:npm|pnpm|yarn|bun|deno task|mise|task|make|just|rake|composer|turbo|nx)(?: -\S+(?: [^-\s]\S*)?)*(?: run)?/.source;
const TEST = beginningWith([
  "(?:go|cargo|deno|mix|dotnet|swift|zig build|dart|flutter|bazel|rails|playwright|mvnw?|gradlew?) test",
  `${RUNNER} (?:test|spec|e2e)\\S*`,
  "cargo (?:nextest|insta test)|node --test|pytest|py\\.test|unittest|tox|jest|vitest|mocha|phpunit|rspec|ctest|bats",
]);
const BUILD = beginningWith([
  "(?:go|cargo|deno|mix|dotnet|swift|zig|dart|flutter|bazel|vite|next|docker|ruff|biome) " +
  "(?:build|check|compile|vet|clippy|lint|analyze|credo|dialyzer)",
  `${RUNNER} (?:build|check|compile|lint|type-?check|verify)\\S*`,
  "make|cmake|ninja|mvnw?|gradlew?|xcodebuild",
  "tsc|vue-tsc|eslint|webpack|mypy|pyright|flake8|golangci-lint|rubocop|gcc|g\\+\\+|cc|clang|clang\\+\\+|rustc|javac",
]);
const LINT = /\b(\w*lint|clippy|credo|ruff|biome|flake8|rubocop)\b/;
/** A script of the project's own, such as `./build.sh` or `node scripts/test.js`. */
const SCRIPT = /^(?:(?:node|python3?|ruby|bash|sh) )?(?:\S*[/_-])?(build|compile|check|test)s?\.[a-z]+(?: |$)/;

export function purposeOf([program = "", ...args]: string[]): Purpose {
  const name = programName(program);
  const text = [name, ...args.slice(0, 8)].join(" ");
  if (args.length === 1 && /^--(version|help)$/.test(args[0]!)) return "look";
  if (TEST.test(text)) return "test";
  if (BUILD.test(text)) return LINT.test(text) ? "lint" : "build";
  const script = SCRIPT.exec(`${program} ${args[0] ?? ""}`)?.[1];
  if (script !== undefined) return script === "test" ? "test" : "build";
  if (name === "sed" && args.some((arg) => /^(-[a-z]*i|--in-place)/i.test(arg))) return "chore";
  if (name === "find" && args.some((arg) => /^-(delete|exec)/.test(arg))) return "chore";
  if (name === "git" && GIT_LOOKS.has(gitCommand(args))) return "look";
  if (LOOKERS.has(name) || PAGERS.has(name) || LOOKING_CMDLET.test(name)) return "look";
  return CHORES.has(name) ? "chore" : "run";
}

/** Whether a program that mostly looks has been told to write a file. */
export function writesBesides([program = "", ...args]: string[]): boolean {
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  const name = programName(program);
  if (has(/^--output(=|$)/)) return true;
  if (name === "sort" || name === "tree") return has(/^-[a-z]*o/);
  if (name === "awk") return has(/print[^;}]{0,200}>|^inplace$|system\(/);
  if (name === "sed") return has(/(^|[;/\d])w \S/);
  return name === "uniq" && args.filter((arg) => !arg.startsWith("-")).length > 1;
}

/** Whether edits are missing from the working tree after this command, given whether they were `before`. */
export function revertsEdits([program = "", ...args]: string[], before: boolean): boolean {
  if (programName(program) !== "git") return before;
  const command = gitCommand(args);
  const rest = args.slice(args.indexOf(command) + 1);
  const [action = "push"] = rest;
  if (command === "stash") return /^(push$|save$|-)/.test(action) || (before && !/^(pop|apply)$/.test(action));
  return before || (command === "checkout" ? rest.includes("--") : command === "restore" && !rest.includes("--staged"));
}

function gitCommand(args: string[]): string {
  return args.find((arg, index) => !arg.startsWith("-") && !/^-c$/i.test(args[index - 1] ?? "")) ?? "";
}

export function programName(program: string): string {
  return program.replace(/^.*[\\/]|\.(exe|cmd)$/g, "").toLowerCase();
}

/** Matches a command whose first words are one of these patterns. */
function beginningWith(patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|")})(?: |$)`);
}
