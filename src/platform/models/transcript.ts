import { withoutAdvice } from '../../core/advice.js';
import { callText } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import { clip, estimateTokens, largest, sum } from './fit.js';

const shortestObservation = 40;
const shortestAction = 80;
const tokensPerGap = 8;

/** A step's text or one of its calls. Each is shortened by itself, so a long thought cannot hide a call. */
interface Part {
  text: string;
  tokens: number;
}

interface TranscriptStep {
  index: number;
  label: string;
  /** Tokens of the label and the line ends. */
  frame: number;
  parts: Part[];
  observation: boolean;
  /** Steps that matter get this many times the room of others. */
  weight: number;
}

interface Caps {
  observation: number;
  action: number;
}

/**
 * A trajectory as a reflector or judge reads it: `[index] who: text`, without our own advice, in at most
 * `tokens`. The longest observations shrink first, then the longest thoughts and calls. After that, steps
 * are left out, farthest first from `keep`, the task and the end. Wrap the result with `quoted`.
 */
export function transcript(
  steps: readonly Step[],
  options: { tokens: number; keep?: readonly number[] },
): string {
  const tokens = Math.floor(options.tokens);
  const keep = new Set(options.keep);
  const entries = steps.map((step) => toEntry(step, keep.has(step.index) ? 3 : 1));
  const fits = (shown: readonly TranscriptStep[], caps: Caps): boolean =>
    sum(shown.map((entry) => size(entry, caps))) + gaps(entries, new Set(shown)) * tokensPerGap <= tokens;
  const most = entries.flatMap((entry) => entry.parts).reduce((a, part) => Math.max(a, part.tokens), 0);
  const least = { observation: shortestObservation, action: shortestAction };
  const ranked = byImportance(steps, keep).flatMap((place) => entries[place] ?? []);
  const count = fits(ranked, least)
    ? ranked.length
    : largest(1, ranked.length, (count) => fits(ranked.slice(0, count), least));
  const shown = ranked.slice(0, count);
  const action = largest(least.action, most, (action) => fits(shown, { ...least, action }));
  const observation = largest(least.observation, most, (observation) => fits(shown, { action, observation }));
  return clip(render(entries, new Set(shown), { action, observation }), tokens);
}

/** Wraps untrusted text in `<label>` tags. It can neither close them nor end a chat template's turn. */
export function quoted(label: string, text: string): string {
  const tag = label.replace(/[^\w-]+/g, '_');
  const markup = new RegExp(`<(?=[\\s/\\p{Cf}]*${tag}|[|｜]|/?(?:start|end)_of_turn)`, 'giu');
  return `<${tag}>\n${text.replace(markup, '&lt;')}\n</${tag}>`;
}

function toEntry(step: Step, weight: number): TranscriptStep {
  const who = step.role === 'tool' ? `result${step.result ? ` of ${step.result.name}` : ''}` : step.role;
  const notes = [step.speaker, step.injected && 'injected', step.result?.error && 'error'].filter(Boolean);
  const label = `[${step.index}] ${who}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}:`.replace(
    /\s+/g,
    ' ',
  );
  const parts = [
    step.reasoning?.trim() ? `(thinks) ${step.reasoning}` : '',
    withoutAdvice(step.text),
    ...(step.images ?? []).map(() => '(image)'),
    ...(step.calls ?? []).map((call) => `calls ${callText(call)}`),
  ]
    // Only a step's first line starts at the margin, so trace text cannot pose as another step.
    .map((text) => text.trim().replace(/[\n\r\u2028\u2029]+/g, '\n  '))
    .filter(Boolean)
    .map((text) => ({ text, tokens: estimateTokens(text) }));
  const observation = step.role === 'tool' || step.role === 'system' || step.injected === true;
  return {
    index: step.index,
    label,
    frame: estimateTokens(label) + 2 + 3 * parts.length,
    parts,
    observation,
    weight,
  };
}

/** Places in `steps`, nearest first to a step that matters. Those in `keep` win ties. */
function byImportance(steps: readonly Step[], keep: ReadonlySet<number>): number[] {
  const task = steps.findIndex((step) => step.role === 'user' && !step.injected);
  const distances = steps.map((step, place): number => {
    if (keep.has(step.index)) return 0;
    return place === task || place === steps.length - 1 ? 0.5 : Number.MAX_SAFE_INTEGER;
  });
  const places = [...steps.keys()];
  for (const place of [...places, ...places.toReversed()]) {
    const before = distances[place - 1] ?? Infinity;
    const here = distances[place] ?? Infinity;
    const after = distances[place + 1] ?? Infinity;
    distances[place] = Math.min(here, before + 1, after + 1);
  }
  return places.sort((a, b) => (distances[a] ?? 0) - (distances[b] ?? 0));
}

function capOf(entry: TranscriptStep, caps: Caps): number {
  return (entry.observation ? caps.observation : caps.action) * entry.weight;
}

function size(entry: TranscriptStep, caps: Caps): number {
  return entry.frame + sum(entry.parts.map((part) => Math.min(part.tokens, capOf(entry, caps))));
}

function gaps(entries: readonly TranscriptStep[], shown: ReadonlySet<TranscriptStep>): number {
  return entries.filter((_, place) => startsGap(entries, shown, place)).length;
}

function startsGap(
  entries: readonly TranscriptStep[],
  shown: ReadonlySet<TranscriptStep>,
  place: number,
): boolean {
  const before = entries[place - 1];
  const here = entries[place];
  return here !== undefined && !shown.has(here) && (before === undefined || shown.has(before));
}

function render(entries: readonly TranscriptStep[], shown: ReadonlySet<TranscriptStep>, caps: Caps): string {
  const lines = entries.flatMap((entry, place) => {
    if (!shown.has(entry)) return startsGap(entries, shown, place) ? ['(steps left out)'] : [];
    const parts = entry.parts.map((part) => clip(part.text, capOf(entry, caps)));
    return [`${entry.label} ${parts.join('\n  ') || '(empty)'}`];
  });
  return lines.join('\n');
}
