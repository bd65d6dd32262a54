/** Paths are handled as text, because a replayed session may come from another system. */

const MAX_SHOWN = 60;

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

/** Relative to the checkout where it can be, and short. */
export function showPath(path: string, root: string | undefined): string {
  const folder = root === undefined ? undefined : `${normalPath(root)}/`;
  const shown = folder !== undefined && path.startsWith(folder) ? path.slice(folder.length) : path;
  const segments = shown.split("/");
  return shown.length > MAX_SHOWN && segments.length > 3 ? `.../${segments.slice(-3).join("/")}` : shown;
}

/** The first few paths, and how many were left out. */
export function showPaths(paths: string[], root: string | undefined, limit = 3): string {
  const shown = paths.slice(0, limit).map((path) => showPath(path, root)).join(", ");
  return paths.length > limit ? `${shown} (+${paths.length - limit} more)` : shown;
}
