import type { Finding } from "./finding.ts";

/** Tokens that their own shape gives away. Each is at least `SHORTEST` long and made of letters, digits and `_-.`. */
const SHAPES: Record<string, RegExp> = {
  anthropic_key: /sk-ant-[\w-]{16,}/,
  // The digit or capital tells a key from a name such as `sk-fading-circle-spinner`.
  api_key:
    /sk-(?=[a-z_-]{0,40}[A-Z\d])[\w-]{20,}|(?:gsk_|xai-|pplx-|r8_|fw_|csk-|tvly-(?:dev-)?)[A-Za-z\d]{24,}|(?:nvapi-|pcsk_|lsv2_(?:pt|sk)_)[\w-]{32,}/,
  aws_key: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/,
  google_key: /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.(?:[a-z]\.)?[\w-]{20,}/,
  github_token: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}/,
  gitlab_token: /gl(?:pat|dt|rt|ptt|oas|cbt)-[\w-]{20,}/,
  slack_token: /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{14,}/,
  stripe_key: /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}/,
  registry_token: /npm_[A-Za-z\d]{30,}|pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}|rubygems_[a-f\d]{48}/,
  huggingface_token: /hf_[A-Za-z\d]{30,}/,
  sendgrid_key: /SG\.[\w-]{16,32}\.[\w-]{32,}/,
  age_key: /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  token:
    /do[opr]_v1_[a-f\d]{64}|shp(?:at|ca|pa|ss)_[a-f\d]{32}|dapi[a-f\d]{32}|(?:lin_api|ntn|sbp|nfp|glsa|glc|figd|sb_secret|sntry[su])_(?=[a-z_]{0,20}[A-Z\d])[\w-]{30,}|hv[sb]\.[\w-]{24,}|dp\.(?:pt|st|sa)\.[\w.-]{30,}|(?:ATATT3|PMAK-|tskey-[a-z]{3,6}-)[\w-]{24,}/,
  jwt: /eyJ(?<![_-]...)[\w-]{10,}\.ey[\w-]{8,}(?:\.[\w-]*)?/,
};
const KINDS = Object.keys(SHAPES);
const SHORTEST = 20;

/** A token starts a word, or follows an escape: `\n`, `\u003d`, `%20` or a terminal colour. */
const WORD_START = /(?:(?<![A-Za-z\d\\])|(?<=\\[\\nrt]|\\u[\da-fA-F]{4}|%[\dA-F]{2}|\[[\d;]{0,12}m))/;
const CONTEXT = 16;
const TOKEN = new RegExp(
  `${WORD_START.source}(?:${Object.values(SHAPES).map((shape) => `(${shape.source})`).join("|")})`,
  "g",
);

const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));

function isInToken(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IN_TOKEN[code] === 1;
}

/** Few words are as long as a token, so this strides from one to the next and reads little of the text in between. */
export function findVendorTokens(text: string, findings: Finding[]): void {
  let start = 0;
  while (start + SHORTEST <= text.length) {
    let at = start + SHORTEST - 1;
    while (at >= start && isInToken(text, at)) at--;
    if (at < start) {
      at = start + SHORTEST;
      while (at < text.length && isInToken(text, at)) at++;
      searchWord(text, start, at, findings);
    }
    start = at + 1;
  }
}

function searchWord(text: string, start: number, end: number, findings: Finding[]): void {
  const offset = Math.max(0, start - CONTEXT);
  const word = text.slice(offset, end);
  TOKEN.lastIndex = start - offset;
  for (let match; (match = TOKEN.exec(word));) {
    const kind = KINDS[match.indexOf(match[0], 1) - 1]!;
    findings.push({ start: offset + match.index, end: offset + TOKEN.lastIndex, kind });
  }
}
