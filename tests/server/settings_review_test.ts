/** `/api/settings`, and the LLM review that it turns on, against a scripted API. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { ClaudeTranscript } from "../support/claude_transcript.ts";
import { REVIEW, ReviewApi, SUMMARY } from "../support/review_api.ts";
import { eventually, Tma1 } from "../support/server.ts";

const KEY = "dummy-key-for-a-scripted-api-7788";

Deno.test("settings and the LLM review", async (t) => {
  await using api = new ReviewApi();
  await using tma1 = new Tma1({ ...api.env, ANTHROPIC_AUTH_TOKEN: "an-agents-token", TMA1_QUERY_CONCURRENCY: "2" });
  const file = tma1.write(".tma1/settings.json", '{"machine_name": "desk"}');
  await tma1.start();
  async function call(path: string, body?: unknown) {
    const response = await fetch(`${tma1.url}/api/${path}`, body ? { method: "POST", body: JSON.stringify(body) } : {});
    const text = await response.text();
    ok(!text.includes(KEY));
    return { status: response.status, ...JSON.parse(text) };
  }
  const saved = () => JSON.parse(Deno.readTextFileSync(file));

  await t.step("without a key there is no review", async () => {
    equal((await call("evaluate")).available, false);
    equal((await call("evaluate", { prompt: "fix it" })).status, 400);
    equal(api.requests.length, 0);
  });

  await t.step("what is saved joins the file, and a variable wins over it", async () => {
    const answer = await call("settings", { llm_api_key: KEY, query_concurrency: 8, log_level: "warn" });
    deepEqual([answer.llm_api_key_set, answer.llm_api_key_hint, answer.log_level], [true, "…7788", "warn"]);
    deepEqual([answer.query_concurrency, answer.env_overrides, answer.data_ttl], [2, ["query_concurrency"], "forever"]);
    deepEqual(saved(), { machine_name: "desk", llm_api_key: KEY, query_concurrency: 8, log_level: "warn" });
    equal(Deno.statSync(file).mode! & 0o077, 0);
    const { status: _, ...current } = await call("settings");
    equal((await call("settings", { ...current, llm_api_key: "" })).llm_api_key_set, true);
  });

  await t.step("a wrong value is named, and nothing is saved", async () => {
    const before = saved();
    const wrong = [{ data_ttl: "soon" }, { query_concurrency: 99 }, { disabled_rules: ["soon"] }, { port: 1 }];
    for (const values of wrong) {
      const { status, error } = await call("settings", { llm_model: "other", ...values });
      equal(status, 400);
      match(error, /soon|99|port/);
    }
    equal((await call("settings", { llm_api_key: `${KEY}\nx` })).status, 400);
    deepEqual(saved(), before);
  });

  await t.step("a rule is off at once, and on again", async () => {
    async function isWarned(session_id: string) {
      const call = { session_id, cwd: tma1.home, tool_name: "Bash", tool_input: { command: "make" } };
      let told = "";
      for (const id of ["a", "b", "c"]) {
        const failure = { hook_event_name: "PostToolUseFailure", error: "Exit code 2\nerror: no rule for cart" };
        told += await tma1.hook({ ...call, ...failure, tool_use_id: id });
      }
      return told.includes("repeated_failed_build");
    }
    await call("settings", { disabled_rules: ["repeated_failed_build"] });
    equal(await isWarned("quiet"), false);
    await call("settings", { disabled_rules: [] });
    equal(await isWarned("warned"), true);
  });

  await t.step("a shorter lifetime deletes at once, and keeps old data out", async () => {
    const prompts = () => tma1.query("SELECT content FROM tma1_messages WHERE author = 'person' ORDER BY ts");
    new ClaudeTranscript(tma1, { daysAgo: 40 }).prompt("old");
    new ClaudeTranscript(tma1).prompt("new");
    await eventually(async () => (await prompts()).length === 2);
    equal((await call("settings", { data_ttl: "4w" })).data_ttl, "28d");
    deepEqual(await prompts(), [{ content: "new" }]);
    new ClaudeTranscript(tma1, { daysAgo: 40 }).prompt("late").resumed().prompt("newer");
    await eventually(async () => (await prompts()).length > 1);
    deepEqual(await prompts(), [{ content: "new" }, { content: "newer" }]);
  });

  await t.step("Anthropic reviews a prompt, and gets neither its secrets nor an agent's token", async () => {
    api.answer = () => REVIEW;
    const secret = `ghp_${"a1".repeat(18)}`;
    const review = await call("evaluate", { prompt: `fix it with ${secret}`, context: { turns: 3 } });
    deepEqual([review.total, review.points.clarity.score, review.suggestions.length], [8, 5, 3]);
    const { path, headers, body } = api.requests.at(-1)!;
    equal(path, "/v1/messages");
    const sent = [...headers.values()].join();
    ok(sent.includes(KEY) && !sent.includes("an-agents-token"));
    equal(JSON.parse(body).model, review.model);
    ok(body.includes("fix it with") && !body.includes(secret));
  });

  await t.step("OpenAI sums up a sample, and the insight is kept", async () => {
    await call("settings", { llm_provider: "openai", llm_model: "gpt-test" });
    api.answer = () => SUMMARY;
    const summary = await call("evaluate/summary", { prompts: [{ content: "fix", score: 20 }], total_prompts: 1 });
    deepEqual([summary.top_tip, summary.patterns[0].frequency, summary.model], [SUMMARY.top_tip, "2", "gpt-test"]);
    const { path, headers } = api.requests.at(-1)!;
    deepEqual([path, headers.get("authorization")], ["/v1/chat/completions", `Bearer ${KEY}`]);

    const { insight_id } = await call("insights", { ...summary, sample_size: 1, avg_score: 20.4 });
    for (const route of ["insights?limit=5", `insights/${insight_id}`]) {
      const [row] = (await call(route)).output[0].records.rows;
      deepEqual([row[1], row[2], JSON.parse(row[3]), row[8]], [insight_id, SUMMARY.summary, summary.patterns, 20]);
    }
    equal((await call("insights/none")).output[0].records.total_rows, 0);
  });

  await t.step("a provider's failure is 502, and a fourth review at once 429", async () => {
    for (
      const answer of ["I would rather not.", Response.json({ error: { message: `Bad key ${KEY}` } }, { status: 401 })]
    ) {
      api.answer = () => answer;
      equal((await call("evaluate", { prompt: "fix it" })).status, 502);
    }
    const held = Promise.withResolvers();
    api.answer = () => held.promise;
    const asked = api.requests.length;
    const reviews = [1, 2, 3].map(() => call("evaluate", { prompt: "fix it" }));
    await eventually(() => api.requests.length === asked + 3);
    const fourth = await call("evaluate", { prompt: "fix it" });
    held.resolve(REVIEW);
    deepEqual([...await Promise.all(reviews), fourth].map(({ status }) => status), [200, 200, 200, 429]);
  });

  await t.step("the key can be erased, and was never logged", async () => {
    equal((await call("settings", { llm_api_key: "__clear__" })).llm_api_key_set, false);
    equal((await call("evaluate")).available, false);
    ok(!("llm_api_key" in saved()) && !tma1.output.includes(KEY));
  });
});
