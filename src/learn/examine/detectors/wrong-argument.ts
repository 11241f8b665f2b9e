import { shown } from '../../../core/text.js';
import { argumentOf } from '../actions.js';
import { type Detector, findingType } from '../detector.js';
import { firstDifference, pathText } from '../differences.js';
import { sourceOf } from '../run.js';
import { namedIn } from './tool-error.js';

/** A needed write with a wrong argument. In a rejected one, the argument that the error names is left to it. */
export const wrongArgument: Detector = function* ({ answer }) {
  if (!answer) return;
  for (const { action, right, wrong } of [...answer.paired, ...answer.blocked]) {
    for (const argument of wrong) {
      if (action.error !== undefined && namedIn(action.error, action, argument)) continue;
      const {
        path,
        given,
        right: needed,
      } = firstDifference(argumentOf(action, argument), argumentOf(right, argument));
      yield {
        type: findingType({
          kind: 'wrong-argument',
          tool: action.name,
          argument,
          name: `${action.name} with the wrong \`${argument}\``,
          definition: `The task needed ${action.name}, but with another value of \`${argument}\`.`,
        }),
        step: action.step,
        reason: `${pathText([argument, ...path])} was ${shown(given)}; ${sourceOf(answer)} has ${shown(needed)}.`,
        conclusive: true,
        call: action,
        right,
      };
    }
  }
};
