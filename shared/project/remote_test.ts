import assert from "node:assert/strict";
import { remoteKeyOf } from "./remote.ts";

const remote = (name: string, url: string) => `[remote "${name}"]\r\n\turl = ${url}\r\n`;

Deno.test("every way to reach a remote gives one key, without credentials", () => {
  for (
    const url of [
      "git@example.com:Team/api.git",
      "example.com:/team/api",
      "ssh://git@ssh.example.com:443/team/api.git",
      "https://example.com/team/api/ # a comment",
      "https://me:p@ss@EXAMPLE.com:8443/team/api.git?token=abc",
      '"https://me:a;b@example.com/team/api.git"',
      "git://example.com/team/api.git/",
    ]
  ) assert.equal(remoteKeyOf(remote("origin", url)), "example.com/team/api", url);
  assert.equal(
    remoteKeyOf(remote("origin", "git@ssh.dev.azure.com:v3/org/shop/api")),
    remoteKeyOf(remote("origin", "https://org@dev.azure.com/org/shop/_git/api")),
  );
});

Deno.test("origin wins, and neither a local remote nor a submodule's address counts", () => {
  assert.equal(remoteKeyOf(remote("fork", "a.test:x") + remote("origin", "b.test:y")), "b.test/y");
  assert.equal(remoteKeyOf(remote("origin", "/srv/api") + remote("fork", "a.test:x")), "a.test/x");
  for (const url of ["../api", "file:///srv/api", "C:/code/api"]) {
    assert.equal(remoteKeyOf(remote("origin", url)), undefined);
  }
  assert.equal(remoteKeyOf('[remote "origin"]\n[submodule "lib"]\nurl = a.test:lib'), undefined);
});
