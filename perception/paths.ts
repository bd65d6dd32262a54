/** Paths are handled as text, because a replayed session may come from another system. */

const MAX_SHOWN = 60;
const NOT_CODE = /\.(md|json|txt|ya?ml|toml)$/;
const TEST_FILE =
  /(^|[/._-])tests?\.\w+$|[._-]specs?\.\w+$|(^|\/)test_[^/]*$|(^|\/)(\w+_test|tests?|\w*Tests|__tests__|spec)\//;

/** `path` made absolute against `folder`, with forward slashes and no dot segments. */
export function resolvePath(folder: string, path: string): string {
  const whole = /^([\\/~]|[a-z]:)/i.test(path) || folder === "" ? path : `${folder}/${path}`;
  const segments: string[] = [];
  for (const segment of whole.split(/[\\/]/)) {
    if (segment === ".." && segments.length > 1) segments.pop();
    else if (segment !== "." && (segment !== "" || segments.length === 0)) segments.push(segment);
  }
  return segments.join("/");
}

export function normalPath(path: string): string {
  return resolvePath("", path);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Both paths are normal. */
export function isBelow(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export function isCode(path: string): boolean {
  return !NOT_CODE.test(path);
}

export function isTestFile(path: string, root: string | undefined): boolean {
  return TEST_FILE.test(inCheckout(path, root));
}

function inCheckout(path: string, root: string | undefined): string {
  const folder = root === undefined ? undefined : `${normalPath(root)}/`;
  return folder !== undefined && path.startsWith(folder) ? path.slice(folder.length) : path;
}

/** Relative to the checkout where it can be, and short. */
export function showPath(path: string, root: string | undefined): string {
  const shown = inCheckout(path, root);
  const segments = shown.split("/");
  return shown.length > MAX_SHOWN && segments.length > 3 ? `.../${segments.slice(-3).join("/")}` : shown;
}

/** The first few paths, and how many were left out. */
export function showPaths(paths: string[], root: string | undefined, limit = 3): string {
  const shown = paths.slice(0, limit).map((path) => showPath(path, root)).join(", ");
  return paths.length > limit ? `${shown} (+${paths.length - limit} more)` : shown;
}
