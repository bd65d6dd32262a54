import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redact, redactValue } from "./redact.ts";

// Made up, and put together here so that no scanner takes this file for a leak.
const RANDOM = "q7Lm2Xv9Tb4Rk8Wd1Zp6Hs3Nc5Fy0GjAeUoI";
const TOKENS = {
  anthropic_key: `sk-ant-api03-${RANDOM}`,
  api_key: `sk-proj-${RANDOM}`,
  aws_key: `AKIA${RANDOM.slice(0, 16).toUpperCase()}`,
  google_key: `AIza${RANDOM.slice(1)}`,
  github_token: `ghp_${RANDOM}`,
  gitlab_token: `glpat-${RANDOM}`,
  slack_token: `xoxb-1234567890-${RANDOM}`,
  stripe_key: `sk_live_${RANDOM}`,
  registry_token: `npm_${RANDOM}`,
  huggingface_token: `hf_${RANDOM}`,
  sendgrid_key: `SG.${RANDOM.slice(0, 22)}.${RANDOM}`,
  jwt: `${btoa('{"alg":"HS256"}')}.${btoa('{"sub":"12345678"}')}.${RANDOM}`,
};
const KEY_LINES = [`MIIE${RANDOM}+/${RANDOM.slice(14)}`, `nOPq${RANDOM}/+${RANDOM.slice(14)}`, "Zk3Qw8=="];
const [BEGIN, END] = ["BEGIN", "END"].map((edge) => `-----${edge} RSA PRIVATE KEY-----`);
const PEM = [BEGIN, ...KEY_LINES, END];

/** The secret is between « and ». */
const SECRETS = [
  "DB_PASSWORD=«swordfish»",
  "PGPASSWORD=«p&s(s;w0rd!» psql -h db",
  `export AWS_SECRET_ACCESS_KEY=«${RANDOM}/+Ab»`,
  `export MAILER_KEY="«${RANDOM}»"`,
  `DEPLOY_TOKEN=«${RANDOM}»`,
  "API_KEY=«super-secret-value-123»",
  "JWT_SECRET=«mysupersecret»",
  "db:\n  password: «hunter2»\n  port: 5432",
  "db:\r\n  password: «swordfish»\r\n",
  "client_secret: '«a8F\"k2-x»'",
  '{"password": "«correct horse battery staple»", "user": "sam"}',
  '{"password":"«a\\"b\\\\c9»"}',
  `{"apiKey":"«123e4567-e89b-12d3-a456-426614174000»"}`,
  `const accessToken: string = "«${RANDOM}»";`,
  `os.environ["SERVICE_API_KEY"] = '«${RANDOM}»'`,
  `token := "«${RANDOM}»"`,
  `'password' => '«hunter2»',`,
  `password = «${RANDOM}»`,
  `curl -H "Authorization: Bearer «${RANDOM}»" localhost`,
  "Authorization: Basic «dXNlcjpwYXNz»",
  `OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer «${RANDOM}»`,
  `x-api-key: «${RANDOM}»`,
  `sent Bearer «${RANDOM}» upstream`,
  `Cookie: «theme=dark; sid=${RANDOM}»\nHost: a`,
  "postgres://app:«s3cr@t»@db:5432/shop",
  "redis://:«swordfish»@cache",
  "curl -s -u admin:«hunter2» localhost",
  `http://localhost/cb?access_token=«${RANDOM}»&state=1`,
  "Server=db;User Id=sa;Password=«Tr0ub4dor!»;",
  `deploy --api-key «${RANDOM}» --force`,
  "mysql --password=«hunter2» shop",
  `//registry.test/:_authToken=«${RANDOM}»`,
  `«${PEM.join("\n")}»\nnext`,
  `«${PEM.join("\r\n")}»`,
  `     1\t«${PEM.map((line, index) => index ? `     ${index + 1}\t${line}` : line).join("\n")}»`,
  `«${BEGIN}\n${KEY_LINES[0]}\nnOPq7Lm2»... [cut short]`,
  `$ tail key\n«${PEM.slice(2).join("\n")}»\n$ ls`,
  `«${BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D4E5F60718293A4B5C6D7E8F9\n\n${
    PEM.slice(1).join("\n")
  }»`,
];

const ORDINARY = [
  "commit 9d08a86f3c1b4e5a7d2f8c9b0a1e2d3c4b5a6978",
  `"integrity": "sha512-${RANDOM}${RANDOM}=="`,
  '{"session_id":"6ed70c51-2572-4549-962f-9b190b3530c9","id":"toolu_01A09q90qw90lq917835lq9"}',
  '{"input_tokens": 1200, "max_tokens": "4096", "token": 17, "password": null, "secret": true}',
  '{"sessionKey":"agent:main:6ed70c51-2572","next_page_token":"a8Fk2xQ9a8Fk2xQ9"}',
  '{"password": "Enter your password", "credentials": "same-origin", "key": "a8Fk2xQ9a8Fk2xQ9"}',
  "function login(user: string, password: string, apiKey: ApiKey): Token {",
  "class User:\n    password: str\n    secret: Optional[str] = None",
  "const token = await getToken(); const apiKey = process.env.API_KEY; password = input2;",
  "connect(password=password, api_key=settings.api_key, token=base64Token)",
  "API_KEY=os.environ['API_KEY']",
  'if (password === "" || token == null) return { password: hashed, secret: this.#secret };',
  'password = input("Password: ") + "abc"',
  'API_KEY=$API_KEY TOKEN="${TOKEN}" PASSWORD=$(cat file) SECRET=<your secret> API_KEY=your-key-here',
  "token: ${{ secrets.GITHUB_TOKEN }}\nid-token: write",
  "Authorization: `Bearer ${token}`, or use Bearer authentication",
  "PWD=/home/dev/shop2 OLDPWD=/tmp CACHE_KEY=9d08a86f3c1b4e5a",
  "private_key: /etc/ssl/server.pem",
  "postgres://user:${PASSWORD}@db http://localhost:8080/a@b git@host:team/repo.git",
  `if (pem.startsWith("${BEGIN}") && pem.endsWith("${END}")) return parseKey(pem);`,
  '<div class="sk-fading-circle-spinner task-0123456789abcdef01234567">',
  "--- PASS: TestCheckout2024 (0.00s)\nSyntaxError: Unexpected token: identifier",
  "pass the --password flag or --token option; docker run -u 1000:1000 app",
];

const MARK = /\[REDACTED:\w+\]/g;
const escaped = (text: string) => JSON.stringify({ text, after: "kept" });

Deno.test("a vendor's token is replaced, and named, wherever it stands", () => {
  for (const [kind, token] of Object.entries(TOKENS)) {
    for (const around of ["@", "key is @, see", "KEY=@", "a\\n@\\n", "\x1b[1;32m@\x1b[0m", "q=%20@&", "密钥@。"]) {
      assert.equal(redact(around.replace("@", token)), around.replace("@", `[REDACTED:${kind}]`));
    }
  }
});

Deno.test("exactly the secret is replaced", () => {
  for (const sample of SECRETS) {
    assert.equal(redact(sample.replace(/[«»]/g, "")).replace(MARK, "█"), sample.replace(/«.*»/s, "█"));
  }
});

Deno.test("a secret is found in JSON that was escaped once or twice", () => {
  for (const sample of SECRETS) {
    const [plain, expected] = [sample.replace(/[«»]/g, ""), sample.replace(/«.*»/s, "█")];
    assert.equal(redact(escaped(plain)).replace(MARK, "█"), escaped(expected));
    assert.equal(redact(escaped(escaped(plain))).replace(MARK, "█"), escaped(escaped(expected)));
  }
});

Deno.test("a key that is split into strings loses every line", () => {
  assert.deepEqual(JSON.parse(redact(JSON.stringify(PEM))), PEM.map(() => "[REDACTED:private_key]"));
});

Deno.test("code, hashes, ids and placeholders are left alone", () => {
  for (const text of ORDINARY) {
    assert.equal(redact(text), text);
    assert.equal(redact(escaped(text)), escaped(text));
  }
});

const PIECES = [
  ...[
    "password",
    "API_KEY",
    "token",
    "Cookie",
    "--secret ",
    "Bearer ",
    "://",
    "curl -u a",
    "@h",
    RANDOM,
    "hunter2",
    "a",
  ],
  ...['"', "'", "`", "\\", "=", ":", ": ", " ", "\n", ",", "}", ";", "\x01", "é", "[REDACTED:token]"],
  ...PEM,
  ...Object.values(TOKENS).slice(0, 3),
];
const tangle = fc.array(fc.constantFrom(...PIECES), { maxLength: 14, size: "max" }).map((pieces) => pieces.join(""));
const RUNS = { seed: 7, numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? 3000) };

Deno.test("redacting again changes nothing", async () => {
  await fc.assert(fc.property(tangle, (text) => assert.equal(redact(redact(text)), redact(text))), RUNS);
});

Deno.test("JSON stays valid at each level of escaping", async () => {
  await fc.assert(
    fc.property(tangle, tangle, tangle, fc.nat(2), (a, b, c, indent) => {
      const json = JSON.stringify({ a, [b]: [c, 1], password: a, z: b }, null, indent);
      assert.ok("z" in JSON.parse(redact(json)));
      assert.ok("z" in JSON.parse(JSON.parse(redact(escaped(json))).text));
    }),
    RUNS,
  );
});

Deno.test("megabytes of near misses are handled", () => {
  for (const unit of ["token=", "token='", "eyJ-", "sk-", "://a:", "\\", "curl ", `${BEGIN}\n`, "--key ", "a"]) {
    const text = `password ${unit.repeat(1_000_000 / unit.length)}`;
    assert.ok(redact(`${text}${"\n".repeat(200)}${TOKENS.github_token}`).endsWith("\n[REDACTED:github_token]"));
  }
});

Deno.test("a value is redacted by content and by key, and is not changed in place", () => {
  const value = {
    "http.request.header.authorization": ["Basic dXNlcjpwYXNz"],
    env: { apiKey: "abcd1234", [TOKENS.github_token]: 1 },
    output: [`use ${TOKENS.aws_key}`],
    usage: { input_tokens: 12, "gen_ai.token.type": "input", token: "Identifier" },
  };
  const before = structuredClone(value);
  const redacted = redactValue(value);
  assert.deepEqual(redacted, {
    "http.request.header.authorization": ["[REDACTED:authorization]"],
    env: { apiKey: "[REDACTED:api_key]", "[REDACTED:github_token]": 1 },
    output: ["use [REDACTED:aws_key]"],
    usage: value.usage,
  });
  assert.equal(redacted.usage, value.usage);
  assert.equal(redactValue(redacted), redacted);
  assert.deepEqual(value, before);
});

Deno.test("a value with a __proto__ key or endless nesting is still redacted", () => {
  const redacted = redactValue(JSON.parse('{"__proto__":{"password":"hunter2"}}'));
  assert.equal(JSON.stringify(redacted), '{"__proto__":{"password":"[REDACTED:password]"}}');
  const deep = JSON.parse(`${"[".repeat(50_000)}"${TOKENS.jwt}"${"]".repeat(50_000)}`);
  assert.match(JSON.stringify(redactValue(deep)), /^\[+"\[REDACTED:nested_too_deeply\]"\]+$/);
});
