import type { LessonDraft } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import type { Token } from '../common-text/token.js';
import { namedIn } from '../examine/detectors/tool-error.js';
import { cuesFor } from './cues.js';
import { errorWords } from './error-words.js';
import { workedExample } from './example/index.js';
import {
  type Case,
  callsTo,
  type Explainer,
  type Insight,
  type Material,
  most,
  wrongIn,
} from './material.js';
import { promptLine } from './prompt-line.js';
import { quoteFor } from './quote.js';
import { argumentRule } from './rules/argument-rule.js';
import { companion, prerequisite, skippedCall } from './rules/call-rules.js';
import { neededCall, otherTool } from './rules/tool-choice.js';
import { standingAdvice } from './standing-advice.js';
import { toolFix } from './tool-fix.js';

const mostEvidence = 10;

export interface Written {
  draft: LessonDraft;
  /** Equal for lessons that give the same instruction. */
  gist: string;
  /** Code worked the rule out from the evidence. Otherwise it is the type's standing advice, or the error alone. */
  derived: boolean;
}

const ownArgument: Explainer = (material) =>
  material.type.argument ? argumentRule(material, material.type.argument) : undefined;

/** An argument that is wrong in most of the rejected calls and, with `test`, stands out in some other way. */
const rejectedArgument =
  (test: (one: Case, argument: string) => boolean): Explainer =>
  (material) => {
    const cases = material.cases.filter(({ finding }) => finding.right);
    return unique(cases.flatMap(wrongIn))
      .filter((argument) => most(cases, (one) => wrongIn(one).includes(argument) && test(one, argument)))
      .map((argument) => argumentRule(material, argument))
      .find(Boolean);
  };

const isNamed = ({ finding: { error = '', call } }: Case, argument: string): boolean =>
  call !== undefined && namedIn(error, call, argument);

/** For each kind of failure, the explanations to try in order. */
const explainers: Record<string, readonly Explainer[]> = {
  'wrong-argument': [ownArgument],
  'tool-error': [otherTool, rejectedArgument(isNamed), prerequisite, rejectedArgument(() => true)],
  'unwanted-write': [otherTool, promptLine],
  'omitted-write': [companion, neededCall],
  'skipped-step': [skippedCall],
};

/** An error in a call that the task never needed says nothing about how to make that call. */
function relevant(material: Material): Material {
  const needed = material.cases.filter(callsTo(material.type.tool));
  return material.type.kind === 'tool-error' && needed.length > 0 ? { ...material, cases: needed } : material;
}

/** A rule that cannot be stated in common words is about one user, or would show that user's data to the rest. */
function firstInsight(candidates: readonly Explainer[], material: Material): Insight | undefined {
  for (const explain of candidates) {
    const insight = explain(material);
    if (insight && privateIn(insight, material).length === 0) return insight;
  }
  return undefined;
}

function privateIn({ triggers = [], excerpts = [], isTable }: Insight, { common }: Material): Token[] {
  return [
    ...triggers.flatMap(isTable ? common.privateInTable : common.privateIn),
    ...excerpts.flatMap(common.privateIn),
  ];
}

/** The lesson that code can write for a type, or nothing where it has nothing useful to say. */
export function writeLesson(all: Material): Written | undefined {
  const material = relevant(all);
  const { type, cases } = material;
  if (type.blame || cases.length === 0) return undefined;
  const own = Object.hasOwn(explainers, type.kind) ? explainers[type.kind] : [];
  const derived = firstInsight(own ?? [], material);
  const insight = derived ?? firstInsight([standingAdvice], material);
  if (!insight) return undefined;
  const error = derived && type.kind === 'tool-error' ? errorWords(material) : undefined;
  const example = workedExample(insight, material);
  if (insight.when?.endsWith('the example') && !example) return undefined;
  const rule = error ? `${insight.rule} This avoids the error "${error}"` : insight.rule;
  const tools = unique([type.tool, ...cases.map(({ finding }) => finding.right?.name)]).flatMap((tool) =>
    tool && `${insight.when} ${rule}`.includes(tool) ? tool : [],
  );
  return {
    draft: {
      when: insight.when,
      rule,
      example,
      type: type.id,
      tools: tools.length === 0 && type.tool ? [type.tool] : tools,
      cues: insight.cues?.length ? insight.cues : cuesFor(insight, material),
      quote: quoteFor(material, insight),
      toolFix: toolFix(material, insight),
      evidence: cases
        .slice(0, mostEvidence)
        .map(({ trajectory, finding }) => ({ trajectory, step: finding.step })),
      sources: all.cases.map(({ task }) => task),
      author: 'code',
      status: 'candidate',
    },
    gist: `${insight.when}: ${insight.gist ?? insight.rule}`,
    derived: derived !== undefined,
  };
}
