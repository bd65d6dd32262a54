import { deepEqual, equal, ok } from "node:assert/strict";
import { scorePrompts } from "./score.ts";

const turn = (content: string, more = {}) => ({
  ts: 0,
  agentSource: "codex",
  sessionId: "s",
  messageId: "m",
  content,
  ...more,
});
const score = (content: string, more = {}) => scorePrompts([turn(content, more)])[0]!;

Deno.test("one wish scores alike in English, Chinese and Spanish, and far above its vague form", () => {
  const careful = [
    "Fix applyCoupon in src/cart.ts: it throws an error when the cart is empty. It should return the total instead.",
    "修复src/cart.ts里的applyCoupon：购物车为空时，它会报错。它应该直接返回总价。",
    "Corrige applyCoupon en src/cart.ts: lanza un error cuando el carrito está vacío. Debería devolver el total.",
  ].map((text) => score(text));
  const vague = ["fix the cart", "修复购物车", "arregla el carrito"].map((text) => score(text));
  for (const group of [careful, vague]) {
    for (const one of group) {
      equal(one.intent, "fix", one.content);
      ok(Math.abs(one.score - group[0]!.score) <= 3, `${one.content}: ${one.score}`);
      deepEqual(one.suggestions, group === careful ? [] : ["name_place", "paste_error", "state_outcome", "say_more"]);
    }
  }
  ok(careful[0]!.score >= 80 && vague[0]!.score < 45);
});

Deno.test("bare replies and slash commands are not scored", () => {
  const texts = [
    "Yes, please!",
    "好的，继续",
    "Sí, adelante.",
    "/compact now",
    "/src/app.ts is broken",
    "no tests run",
  ];
  deepEqual(scorePrompts(texts.map((text) => turn(text))).map(({ content }) => content), texts.slice(4));
});

Deno.test("a turn that went badly lowers clarity, and what was not measured is left out", () => {
  const text = "Make the import of orders faster";
  deepEqual(Object.keys(score(text).dimensions), ["specificity", "context", "clarity"]);
  const rough = score(text, {
    toolCalls: 8,
    toolFailures: 3,
    explored: true,
    failedOften: true,
    mostEdits: 3,
    reply: "不对，重来",
  });
  deepEqual(rough.flags, ["corrected", "explored", "reworked", "failed_often"]);
  deepEqual([rough.dimensions.clarity, rough.dimensions.tools], [0, 63]);
  deepEqual(score(text, { mostEdits: 2, reply: "Now add a test" }).flags, []);
});

Deno.test("cost loses half of its marks with each tenfold of tokens", () => {
  deepEqual([500, 1e4, 1e5, 1e6, 1e7].map((tokens) => score("Add a test", { tokens }).dimensions.cost), [
    100,
    100,
    50,
    0,
    0,
  ]);
});
