import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;
export const PRICE_LIST_VERSION: string = manifest.devDependencies["@pydantic/genai-prices"];
