import { calcPrice, type MatchLogic, type ModelInfo } from "@pydantic/genai-prices";

/** A model's entry in the bundled price list, and how to ask for it again. */
export interface Listing {
  name: string;
  providerId: string;
  model: ModelInfo;
}

/** What these serve goes by the names of hosted models, but not at their prices. */
const SELF_HOSTED = /^(ollama|lm.?studio|vllm|llama.?cpp|oss)\b/i;
const BEDROCK = /^(?:[a-z-]+\.)?anthropic\.(.+?)(?:-v\d+(?::\d+)?)?$/;
/** An ending that names a release of a model, not another model. */
const RELEASE = /[-@](\d{4}-\d\d-\d\d|\d\d-\d\d(\d\d)?|\d{3,8}|latest|preview|exp|v\d+)$|:\d+$/;
const MAX_NAME_CHARS = 200;

/** Prefers the provider's own price, and falls back on that of the model's maker. */
export function findListing(model: string, provider?: string): Listing | undefined {
  if (model.length > MAX_NAME_CHARS || SELF_HOSTED.test(provider ?? "")) return undefined;
  const name = model.trim().toLowerCase().replace(/\[1m\]$/, "");
  const unprefixed = name.slice(name.lastIndexOf("/") + 1);
  const onBedrock = BEDROCK.exec(unprefixed)?.[1];
  return lookUp(name, provider) ?? (onBedrock && lookUp(unprefixed, "aws") || lookUp(onBedrock ?? unprefixed));
}

function lookUp(name: string, providerId?: string): Listing | undefined {
  const found = calcPrice({}, name, { providerId });
  if (!found || !declares(found.model, name)) return undefined;
  return { name, providerId: found.provider.id, model: found.model };
}

/** The list matches by prefix too, which would price `alpha-2.1-small` as `alpha-2`. */
function declares({ id, match }: ModelInfo, name: string): boolean {
  if (hasPatternFor(match, name)) return true;
  const declared = [id, ...namesIn(match)].map((one) => one.toLowerCase());
  for (let rest = name, before; rest !== before; before = rest, rest = rest.replace(RELEASE, "")) {
    if (declared.some((one) => rest.endsWith(one))) return true;
  }
  return false;
}

function hasPatternFor(match: MatchLogic, name: string): boolean {
  if ("or" in match) return match.or.some((one) => hasPatternFor(one, name));
  return "and" in match || "regex" in match && new RegExp(match.regex).test(name);
}

/** The names that an entry spells out. */
export function namesIn(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(namesIn);
  return "and" in match || "regex" in match ? [] : Object.values(match);
}
