import { clipped } from '../../../core/text.js';
import { acceptedAfter } from '../actions.js';
import { type Detector, findingType } from '../detector.js';

const signs = [
  /\b(?:timed out|gateway time-?out|deadline exceeded|rate.?limit|too many requests|overloaded)/i,
  /\b(?:service|temporarily) unavailable|internal server error|bad gateway|try again later/i,
  /\b(?:http|status|code)\W{0,3}(?:429|50[0234])\b/i,
  /\bE(?:CONN\w+|TIMEDOUT|NOTFOUND|NOSPC|AI_AGAIN)\b|connection (?:refused|reset|error)|network error/i,
  /command not found|no module named|cannot find module|is not installed|no space left|out of memory/i,
];

export const isOutage = (error: string): boolean => signs.some((sign) => sign.test(error.slice(0, 500)));

/** A tool that failed for reasons of its own. Shunning it would be the wrong lesson. */
export const outage: Detector = function* ({ actions }) {
  for (const [at, { name: tool, error, step, wasNotRun }] of actions.entries()) {
    if (error === undefined || wasNotRun || !isOutage(error)) continue;
    yield {
      type: findingType({
        kind: 'outage',
        tool,
        name: `${tool} was unavailable or lacked a dependency`,
        definition: `${tool} timed out, was throttled or lacked something that it depends on.`,
        blame: 'environment',
      }),
      step,
      reason: `${tool} answered "${clipped(error, 120).replace(/\.$/, '')}".`,
      recovered: acceptedAfter(actions, at) !== undefined,
    };
  }
};
