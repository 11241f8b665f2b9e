import { ai, ax, playbook } from '@ax-llm/ax';
import type { Peer } from './ground.js';
import type { Served } from './instructed.js';

/** Attempts made with one state of the playbook, which keeps the embedded model's batches full. */
const batchSize = 8;

/** Ax's playbook (ACE), grown online from each failure as its guide advises. */
export const axPlaybook: Peer<Served> = async (ground) => {
  const counted: typeof fetch = async (...request) => {
    const response = await fetch(...request);
    const { usage } = (await response.clone().json()) as {
      usage?: { prompt_tokens: number; completion_tokens: number };
    };
    ground.charge((usage?.prompt_tokens ?? 0) + (usage?.completion_tokens ?? 0));
    return response;
  };
  const studentAI = ai({
    name: 'openai-compatible',
    apiKey: 'none',
    apiURL: ground.baseUrl,
    config: { model: 'local', stream: false, temperature: 0, maxTokens: 600 },
    options: { fetch: counted, stream: false, timeout: 1_800_000 },
  });
  // With no description, each update would stack another copy of the playbook on the last.
  const program = ax('staffRequest:string -> actionsTaken:string', { description: ground.instructions });
  const book = playbook(program, { studentAI });
  const current = (): string => program.getSignature().getDescription() ?? ground.instructions;
  const notes = { attempts: 0, updates: 0, updatesThatChangedIt: 0 };

  for (let from = 0; from < ground.train.length && ground.left() > 0; from += batchSize) {
    const rollouts = await ground.attempt(ground.train.slice(from, from + batchSize), current());
    notes.attempts += rollouts.length;
    for (const { input, transcript, feedback } of rollouts.filter(({ passed }) => !passed)) {
      if (ground.left() <= 0) break;
      const before = book.render();
      await book.update({
        example: { staffRequest: input },
        prediction: { actionsTaken: transcript },
        feedback,
      });
      book.applyTo(program);
      notes.updates++;
      notes.updatesThatChangedIt += Number(book.render() !== before);
    }
  }
  return { instructions: current(), notes };
};
