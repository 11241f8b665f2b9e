import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import { askText } from '../../platform/models/ask.js';
import { about, type RunEvidence } from './prompt.js';

const question = `Why did this attempt fail? Answer in two lines.
Cause: one sentence that says what the agent did wrong.
Plan: one or two sentences that say exactly what it should do on its next try.`;

/** SaMuLe's micro level: one failed trajectory gives a cause and a corrective plan. In prose, since a call inside a JSON string trips small models. */
export function micro(model: Model, evidence: RunEvidence, scope: Scope): Promise<string> {
  return about(model, evidence, [question], scope, (messages) =>
    askText(model, { messages, maxTokens: 200 }, scope, (text) =>
      /\bplan\W*:/i.test(text) ? undefined : 'It had no line that starts with "Plan:".',
    ),
  );
}
