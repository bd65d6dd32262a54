const URL_FORM = /^(?!file:)[a-z][\w+.-]*:\/\/(?:[^/]*@)?(?<host>\[[^\]]+\]|[^/:@]+)(?::\d*)?\/(?<path>[^?#]+)/i;
const SCP_FORM = /^(?:[^/]*@)?(?<host>[^/\\:@]{2,}):(?!\/\/)(?<path>.+)/;

/**
 * `host/path` of the `origin` in a git config file, else of its first other remote, however it is reached.
 * A remote on the local disk names nothing that another machine knows, and is passed over.
 */
export function remoteKeyOf(config: string): string | undefined {
  const keys = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split("\n")) {
    if (/^\s*\[/.test(line)) remote = line.match(/^\s*\[remote\s+"(.*)"\]/i)?.[1];
    const url = line.match(/^\s*url\s*=\s*(?:"([^"]*)"|([^#;]*))/i);
    const key = url && keyOfRemote((url[1] ?? url[2] ?? "").trim());
    if (remote !== undefined && key && !keys.has(remote)) keys.set(remote, key);
  }
  return keys.get("origin") ?? keys.values().next().value;
}

/** `host/path` of a remote's address, without its credentials. */
export function keyOfRemote(url: string): string | undefined {
  const { host, path } = (url.match(URL_FORM) ?? url.match(SCP_FORM))?.groups ?? {};
  if (!host || !path) return undefined;
  return [host, ...path.split("/").filter(Boolean)].join("/").toLowerCase()
    .replace(/\/?\.git$/, "")
    // Some hosts serve ssh under another name, and Azure DevOps also under another path.
    .replace(/^(?:alt)?ssh\.(?=[^/]+\.)/, "")
    .replace(/^(dev\.azure\.com)\/v3\//, "$1/")
    .replace("/_git/", "/");
}
