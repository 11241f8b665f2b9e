import { canonical } from '../../../../core/json.js';
import { unique, uniqueBy } from '../../../../core/lists.js';
import { quoted } from '../expressions.js';
import { isReady, type Proposer, type Use, varied } from './value-rule.js';

type Casing = 'upper' | 'lower' | 'same';

/** Text built around a stretch of the user's own words. */
interface Frame {
  prefix: string;
  suffix: string;
  casing: Casing;
  /** What stands between the words. Absent when the user's own spaces and signs are kept. */
  joiner?: string;
  /** A number is padded with zeros to this many digits. */
  width: number;
}

const tokenPattern = /\p{L}+|\d+/gu;
const longestStretch = 5;

/** Every stretch of a few words in the request whose ends both stand in the value. */
function stretches({ request, right }: Use): string[] {
  const value = String(right).toLowerCase();
  const tokens = [...request.matchAll(tokenPattern)];
  return tokens.flatMap((first, at) => {
    const found: string[] = [];
    for (const last of tokens.slice(at, at + longestStretch)) {
      if (!value.includes(last[0].toLowerCase())) break;
      found.push(request.slice(first.index, last.index + last[0].length));
    }
    return found;
  });
}

function core(stretch: string, { casing, joiner, width }: Omit<Frame, 'prefix' | 'suffix'>): string {
  const joined = joiner === undefined ? stretch : (stretch.match(tokenPattern) ?? []).join(joiner);
  const padded = joined.replace(/\d+$/, (digits) => digits.padStart(width, '0'));
  return casing === 'upper' ? padded.toUpperCase() : casing === 'lower' ? padded.toLowerCase() : padded;
}

function* framesOf(use: Use): Iterable<Frame> {
  const value = String(use.right);
  const padding = /(?<!\d)0\d+(?!.*\d)/.exec(value)?.[0].length;
  for (const stretch of stretches(use).slice(0, 40)) {
    for (const casing of ['same', 'upper', 'lower'] as const) {
      for (const joiner of [undefined, '', '-', '_', '.', ' ']) {
        for (const width of padding ? [padding, 0] : [0]) {
          const inner = core(stretch, { casing, joiner, width });
          const at = value.lastIndexOf(inner);
          if (at >= 0)
            yield {
              prefix: value.slice(0, at),
              suffix: value.slice(at + inner.length),
              casing,
              joiner,
              width,
            };
        }
      }
    }
  }
}

/** The user's word or number with a prefix, a suffix, padding, another letter case or other separators. */
export const spelling: Proposer = function* (uses) {
  const texts = uses.filter(({ right }) => typeof right === 'string' && right.length <= 60);
  const known = new Map(texts.map((use) => [use, stretches(use)]));
  const frames = uniqueBy(
    texts
      .filter((use) => !isReady(use))
      .slice(0, 5)
      .flatMap((use) => [...framesOf(use)]),
    canonical,
  );
  for (const frame of frames.sort((a, b) => effort(a) - effort(b))) {
    const build = (use: Use): string | undefined =>
      (known.get(use) ?? stretches(use)).find(
        (one) => frame.prefix + core(one, frame) + frame.suffix === use.right,
      );
    const holds = (use: Use): boolean => build(use) !== undefined;
    if (effort(frame) === 0 || !varied(texts, (use) => holds(use) || (isReady(use) && hasAffix(use, frame))))
      continue;
    const built = texts.flatMap((use) => build(use) ?? []);
    // A word that opens every stretch is better told as the prefix that it is.
    const openings = unique(built.map((stretch) => /^\p{L}+ /u.exec(stretch)?.[0].toLowerCase()));
    if (openings.length === 1 && openings[0]) continue;
    const numeric = built.every((stretch) => !/\p{L}/u.test(stretch));
    yield {
      says: (argument) => describe(argument, frame, numeric),
      holds,
      prefix: numeric && isOnlyPrefix(frame) && !texts.some(isSpoilt) ? frame.prefix : undefined,
      isBroken: (value) => outOfFrame(`string(${value})`, frame),
      excerpts: [frame.prefix, frame.suffix],
      constants: [frame.prefix, frame.suffix, frame.joiner, frame.width].filter(Boolean).map(String),
    };
  }
};

/** The user gave the right value, and the agent still got it wrong. */
const isSpoilt = (use: Use): boolean => 'wrong' in use && isReady(use);

/** Digits alone would not show in a request that the prefix is there. */
const isOnlyPrefix = ({ prefix, suffix, casing, joiner, width }: Frame): boolean =>
  /\D/.test(prefix) && !suffix && casing === 'same' && joiner === undefined && width === 0;

const hasAffix = ({ right }: Use, { prefix, suffix }: Frame): boolean =>
  prefix + suffix !== '' && `${right}`.startsWith(prefix) && `${right}`.endsWith(suffix);

/** The tests, in the language of checks, of which any shows that a text was not built in the frame. */
function outOfFrame(text: string, { prefix, suffix, casing, joiner, width }: Frame): string {
  const end = suffix ? `, ${text}.size() - ${[...suffix].length}` : '';
  const inner = prefix || suffix ? `${text}.substring(${[...prefix].length}${end})` : text;
  const strays = ['-', '_', '.', ' '].filter((sign) => sign !== joiner).join('');
  const tests = [
    prefix && `!${text}.startsWith(${quoted(prefix)})`,
    suffix && `!${text}.endsWith(${quoted(suffix)})`,
    casing !== 'same' && `${inner} != ${inner}.${casing}()`,
    joiner !== undefined && `${inner}.matches('[${strays}]')`,
    width > 0 && `!${inner}.matches('[0-9]{${width}}$')`,
  ].filter(Boolean);
  return tests.length > 1 ? `(${tests.join(' || ')})` : tests.join('');
}

/** The plainest frame that fits is preferred. Zeros are padding before they are a prefix. */
function effort({ prefix, suffix, casing, joiner, width }: Frame): number {
  const steps = [prefix, suffix, casing !== 'same', joiner !== undefined, width].filter(Boolean).length;
  return steps + (/\d$/.test(prefix) ? 2 : 0) + (prefix + suffix).length / 100;
}

function describe(
  argument: string,
  { prefix, suffix, casing, joiner, width }: Frame,
  numeric: boolean,
): string {
  const changes = [
    casing !== 'same' && (casing === 'upper' ? 'in CAPITAL letters' : 'in lower case'),
    joiner !== undefined && (joiner ? `with "${joiner}" between the parts` : 'with no spaces or punctuation'),
    width > 0 && `padded with zeros to ${width} digits`,
  ].filter(Boolean);
  if (!prefix && !suffix) return `write ${argument} ${changes.join(', ')}.`;
  const middle = [numeric ? 'the number' : "the user's word", changes.join(', ')].filter(Boolean).join(' ');
  return `write ${argument} as ${[prefix && `"${prefix}"`, middle, suffix && `"${suffix}"`].filter(Boolean).join(' followed by ')}.`;
}
