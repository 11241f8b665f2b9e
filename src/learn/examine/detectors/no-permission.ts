import { acceptedAfter } from '../actions.js';
import { type Detector, findingType } from '../detector.js';

const withheld =
  /\b(?:haven['’]t|have not|not been|was not|not) granted\b|\brequires? (?:user |your )?approval\b/i;

export const lacksPermission = (error: string): boolean =>
  /permission|\bcommand\b|\btool\b/i.test(error.slice(0, 300)) && withheld.test(error.slice(0, 300));

/** The harness held a call back because the user had not allowed the tool. */
export const noPermission: Detector = function* ({ actions }) {
  for (const [at, { name: tool, error, step }] of actions.entries()) {
    if (error === undefined || !lacksPermission(error)) continue;
    yield {
      type: findingType({
        kind: 'no-permission',
        tool,
        name: `The user had not allowed ${tool}`,
        definition: `${tool} was held back for want of the user's permission.`,
        blame: 'user',
      }),
      step,
      reason: `${tool} waited for a permission that was not given.`,
      recovered: acceptedAfter(actions, at) !== undefined,
    };
  }
};
