import type { Trace } from '../../core/trial.js';
import type { Finding } from './detector.js';
import { detectors } from './detectors/index.js';
import { examine } from './examine.js';
import { ToolSurvey } from './tool-guide.js';

/** What the built-in detectors see in one trajectory by itself, less what the agent got past. Nothing is weighed. */
export function findingsIn(given: Pick<Trace, 'trajectory' | 'reference' | 'verdict'>): Finding[] {
  const trace = { ...given, id: '', taskKey: '', source: { format: 'unrepeat' } };
  const tools = new ToolSurvey();
  tools.see(trace);
  const [examined] = examine([trace], tools.guide(), detectors);
  return examined?.findings.filter(({ recovered }) => !recovered) ?? [];
}
