import { unique } from '../../../core/lists.js';
import { namedIn } from '../../examine/detectors/tool-error.js';
import {
  type Case,
  type Explainer,
  firstInsight,
  type Insight,
  type Material,
  most,
  wrongIn,
} from '../material.js';
import { argumentRule } from './argument-rule.js';
import { companion, prerequisite, skippedCall } from './call-rules.js';
import { neededCall, otherTool } from './tool-choice.js';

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
  'unwanted-write': [otherTool],
  'omitted-write': [companion, neededCall],
  'skipped-step': [skippedCall],
};

/** The rule behind a failure type, guessed from requests and their right calls. It finds most where requests are short. */
export function guessRule(material: Material): Insight | undefined {
  const { kind } = material.type;
  const own = Object.hasOwn(explainers, kind) ? explainers[kind] : undefined;
  return firstInsight(own ?? [], material);
}
