import { stripVTControlCharacters } from "node:util";
import { MASK } from "../../../api/mask.js";

export type Strip = (text: string) => string;

const SECRET_NAME =
  /key|token|secret|passw|passphrase|_pass$|_pwd$|(^|_)pat$|credential|auth(?!or(?!iz))|dsn|cookie|private|webhook|salt|^rungs_(judge|notify)_/i;
/** A shorter value would be found all over innocent text. */
const SHORTEST = 6;

/** Every repeat is bounded or anchored, so that a hostile log costs linear time. Group 1 is kept. */
const SHAPES = [
  /()-----BEGIN [A-Z0-9 ]{1,40}-----[\s\S]*?(?:-----END [A-Z0-9 ]{1,40}-----|$)/g,
  // The body of a key whose first line was cut off.
  /^()(?=[A-Za-z0-9+/]*[A-Z])[A-Za-z0-9+/]{60,}={0,2}$/gm,
  /(:\/\/)[^\s/?#"']{1,2000}(?=@)/g,
  /((?:authorization|cookie|x-api-key|private-token)["']?[ \t]{0,8}(?:=>|[:=])[ \t]{0,8}["']?)[^\n"']+/gi,
  /(\b(?:Bearer|Basic) )(?=[a-z]{0,40}[\dA-Z_])[\w.~+/=-]{12,}/g,
  /()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|gl(?:pat|dt|rt|cbt|ptt)-|xox[a-z]-|xapp-|whsec_|rungs_(?=[0-9a-f]{32})|npm_|hf_|gsk_|pypi-|AIza|ya29\.|SG\.)(?=[\w.+/-]{0,60}[\dA-Z])[\w.+/=-]{16,}/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /([?&](?:key|sig|signature|x-amz-signature|x-goog-signature)=)[^\s&"']+/gi,
  /((?:password|passwd|passphrase|secret|token|(?:api|access|secret|private|account)[_-]?key)\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["'])(?!\$\{)[^\n"']{4,}/gi,
  /((?:password|passwd|passphrase|secret|token|(?:api|access|secret|private|account)[_-]?key)(?:=|: )|--(?:password|token|secret|api-key) )(?![$["'\\]|process\.env|os\.environ)[^\s&"',;]{4,}/gi,
];

/** Also drops colour codes, which could split a secret, and whatever the ledger cannot store. */
export function stripperFor(env: NodeJS.ProcessEnv, alsoSecret: readonly string[] = []): Strip {
  const values = Object.entries(env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) || alsoSecret.includes(name) ? [value.trim(), ...longLines(value)] : passwordIn(value),
  );
  const spellings = [...new Set(values.filter((value) => value.length >= SHORTEST).flatMap(spellingsOf))];
  spellings.sort((one, other) => other.length - one.length);
  return (text) => {
    const plain = stripVTControlCharacters(text).replaceAll("\0", "").replace(/\r\n?/g, "\n").toWellFormed();
    const known = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, MASK), plain);
    return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), known);
  };
}

function longLines(value: string): string[] {
  return value.split(/\r?\n/).flatMap((line) => (line.trim().length >= 16 ? line.trim() : []));
}

function passwordIn(value: string): string[] {
  const password = /^[\w+.-]+:\/\/[^/:@]*:([^/]+)@/.exec(value)?.[1];
  return password
    ? [password, new URLSearchParams(`p=${password.replace(/[+&]/g, encodeURIComponent)}`).get("p") ?? ""]
    : [];
}

function spellingsOf(value: string): string[] {
  const inUrl = [encodeURIComponent(value.toWellFormed()), new URLSearchParams({ v: value }).toString().slice(2)];
  const encoded = [0, 1, 2].map((shift) => base64Inside(value, shift));
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    ...inUrl.flatMap((url) => [url, url.replace(/%../g, (byte) => byte.toLowerCase())]),
    Buffer.from(value).toString("base64"),
    ...encoded.flatMap((each) => [each, each.replaceAll("+", "-").replaceAll("/", "_")]),
  ];
}

/** The characters that the value alone decides, when it starts `shift` bytes into a group of three. */
function base64Inside(value: string, shift: number): string {
  const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value)]);
  return bytes.toString("base64").slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
}
