import type { LessonCheck, LessonDraft } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import { avoidsText } from '../../platform/language/lesson-words.js';
import { coveringCues } from './covering-cues.js';
import { cuesFor } from './cues.js';
import { errorWords } from './error-words.js';
import { workedExample } from './example/index.js';
import { callsTo, firstInsight, type Insight, type Material } from './material.js';
import { promptLine } from './prompt-line.js';
import { quoteFor } from './quote.js';
import { guessRule } from './rules/index.js';
import { standingAdvice } from './standing-advice.js';
import { toolFix } from './tool-fix.js';

const mostEvidence = 10;

export interface Written {
  draft: LessonDraft;
  /** Equal for lessons that give the same instruction. */
  gist: string;
  /** Code worked the rule out from the evidence. Otherwise it is the type's standing advice, or the error alone. */
  derived: boolean;
  /** Checks that say the same as its rule. It gets one only after a back-test. */
  checks?: LessonCheck[];
}

/** An error in a call that the task never needed says nothing about how to make that call. */
function relevant(material: Material): Material {
  const needed = material.cases.filter(callsTo(material.type.tool));
  return material.type.kind === 'tool-error' && needed.length > 0 ? { ...material, cases: needed } : material;
}

/** The lesson that code can write for a type, or nothing where it has nothing useful to say. */
export function writeLesson(all: Material): Written | undefined {
  const material = relevant(all);
  const { type, cases } = material;
  if (type.blame || cases.length === 0) return undefined;
  const fromPrompt = type.kind === 'unwanted-write' ? [promptLine] : [];
  const derived = guessRule(material) ?? firstInsight(fromPrompt, material);
  const insight = derived ?? firstInsight([standingAdvice], material);
  if (!insight) return undefined;
  const avoids = (derived && type.kind === 'tool-error' && errorWords(material)) || undefined;
  const example = workedExample(insight, material);
  if (insight.needsExample && !example) return undefined;
  const words = { when: insight.when, rule: insight.rule + (avoids ? avoidsText(avoids) : ''), example };
  const tools = toolsOf(material, insight, avoids);
  const cited = cases.slice(0, mostEvidence);
  const cues = insight.cues?.length ? insight.cues : cuesFor(insight, material);
  return {
    draft: {
      ...words,
      ...insight.logic,
      forTool: insight.logic?.ruledOut ? undefined : tools[0],
      avoids,
      type: type.id,
      tools,
      cues: coveringCues({ ...words, cues }, cited, insight, material),
      quote: quoteFor(material, insight),
      toolFix: toolFix(material, insight),
      evidence: cited.map(({ trajectory, finding }) => ({ trajectory, step: finding.step })),
      sources: all.cases.map(({ task }) => task),
      author: 'code',
      status: 'candidate',
    },
    gist: `${insight.when}: ${insight.gist ?? insight.rule}`,
    derived: derived !== undefined,
    checks: checksOf(insight),
  };
}

const checksOf = ({ stop }: Insight): Written['checks'] =>
  stop?.stopWhen.map((stopWhen) => ({ tool: stop.tool, stopWhen }));

/** Of the faulty and the right tools, those that the insight, the prompt's line or the tool's error names. */
function toolsOf({ type, cases }: Material, { tools = [], quote = '' }: Insight, error = ''): string[] {
  const involved = unique([type.tool, ...cases.map(({ finding }) => finding.right?.name)]);
  const isNamed = (tool: string): boolean =>
    tools.includes(tool) || quote.includes(tool) || error.includes(tool);
  const named = involved.filter((tool) => tool !== undefined).filter(isNamed);
  return named.length === 0 && type.tool ? [type.tool] : named;
}
