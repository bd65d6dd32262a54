import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import * as v from "valibot";
import type {
  PromptReviewSchema,
  PromptSummarySchema,
  ReviewPromptRequest,
  SummarizePromptsRequest,
} from "../../proto/gen/tma1/v1/prompts_pb.ts";
import { clipText } from "../../shared/clip.ts";
import { messageOf, UserError } from "../../shared/errors.ts";
import { redactValue } from "../../shared/redact.ts";
import type { Settings } from "../../shared/settings.ts";
import { PROVIDERS } from "./providers.ts";
import { REVIEW, SUMMARY } from "./tasks.ts";

const MAX_AT_ONCE = 3;
const MAX_SAMPLE = 50;
const MAX_CHARS = 200_000;

/** Asks an LLM about prompts. Nothing else in tma1 sends recorded text to a provider. */
export class Reviewer {
  #asking = 0;

  /** @param settings are read at each call, since they may change. */
  constructor(private readonly settings: Settings) {}

  describe(): { available: boolean; provider: string; model: string } {
    const { llmApiKey, llmProvider, llmModel = PROVIDERS[llmProvider].defaultModel } = this.settings;
    return { available: llmApiKey !== undefined, provider: llmProvider, model: llmModel };
  }

  async review({ prompt, context, lang }: ReviewPromptRequest): Promise<MessageInitShape<typeof PromptReviewSchema>> {
    if (prompt.trim() === "") throw new UserError("prompt is required");
    const review = await this.#ask(REVIEW, { prompt, context, lang });
    return { ...review, total: Object.values(review.points).reduce((sum, { score }) => sum + score, 0) };
  }

  async summarize(request: SummarizePromptsRequest): Promise<MessageInitShape<typeof PromptSummarySchema>> {
    const { totalPrompts, avgScore, lang } = request;
    const prompts = request.prompts.map(({ $typeName: _, ...prompt }) => prompt);
    if (prompts.length === 0 || prompts.length > MAX_SAMPLE) {
      throw new UserError(`prompts must hold 1 to ${MAX_SAMPLE} prompts.`);
    }
    const { top_tip: topTip, ...summary } = await this.#ask(SUMMARY, { prompts, totalPrompts, avgScore, lang });
    return { ...summary, topTip };
  }

  async #ask<Answer>(
    { instructions, answer }: { instructions: string; answer: v.GenericSchema<unknown, Answer> },
    about: object,
  ): Promise<Answer & { model: string }> {
    const { llmApiKey: apiKey, llmProvider } = this.settings;
    const { model } = this.describe();
    if (apiKey === undefined) throw new UserError("There is no LLM key. Add one in Settings, or set TMA1_LLM_API_KEY.");
    if (JSON.stringify(about).length > MAX_CHARS) {
      throw new UserError(`A review takes at most ${MAX_CHARS} characters.`);
    }
    if (this.#asking >= MAX_AT_ONCE) {
      throw new ConnectError(
        `${MAX_AT_ONCE} reviews are under way. Try again when one is done.`,
        Code.ResourceExhausted,
      );
    }

    this.#asking++;
    const material = JSON.stringify(redactValue(about));
    const reply = await PROVIDERS[llmProvider].ask({ apiKey, model, instructions, material }).catch((error) => {
      // A provider may quote the key that it refuses.
      const reason = clipText(messageOf(error).replaceAll(apiKey, "…"), 500);
      throw new ConnectError(`The request to ${llmProvider} failed: ${reason}`, Code.Unavailable);
    }).finally(() => this.#asking--);

    // Models like to put JSON in a code block.
    const json = reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1);
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), answer), json);
    if (!parsed.success) throw new ConnectError(`${model} did not answer in the form asked for.`, Code.Unavailable);
    return { ...parsed.output, model };
  }
}
