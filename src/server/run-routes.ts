import { z } from 'zod';
import type { Memory } from '../attach/memory/index.js';
import { showRun } from '../browse/show-run.js';
import type { Json } from '../core/json.js';
import type { Store } from '../core/store.js';
import { listTaxonomy } from '../learn/taxonomy/list.js';
import { type Personal, withoutPersonal } from '../platform/redaction/personal.js';
import { readRecords } from '../traces/record-reader.js';
import { Refusal } from './http.js';
import type { Learner } from './jobs/learner.js';
import { route } from './route.js';

const count = z.int();
const types = z.array(z.object({ id: z.string(), name: z.string(), count }));

/** The id of the trajectory that has this id, or whose conversation has. */
export async function trajectoryNamed(store: Store, name: string): Promise<string> {
  const { trajectory = name } = await store.conversations.find({ id: name });
  for await (const { id } of store.traces.heads({ ids: [trajectory] })) return id;
  throw new Refusal(404, `There is no run or conversation ${name}. Check the id, and the server's --agent.`);
}

export function runRoutes(memory: Memory, learn: Learner['learn'], redact: readonly Personal[] = []) {
  return [
    statusRoute(memory),
    recallRoute(memory),
    checkRoute(memory),
    outcomeRoute(memory),
    importRoute(memory, redact),
    trajectoryRoute(memory),
    typesRoute(memory),
    learnRoute(learn),
  ];
}

function statusRoute(memory: Memory) {
  return route({
    method: 'get',
    path: '/status',
    summary: 'The mode, and the stored runs by outcome',
    output: z.object({ mode: z.string(), passed: count, failed: count, unknown: count }),
    async answer() {
      const { traces } = await memory.store();
      return { mode: memory.mode, ...(await traces.countRuns()) };
    },
  });
}

function recallRoute(memory: Memory) {
  return route({
    method: 'post',
    path: '/recall',
    role: 'agent',
    summary: 'The advice for a task. In a conversation, a lesson is given once and its exposure is recorded',
    input: z.strictObject({ input: z.string(), conversation: z.string().min(1).optional() }),
    output: z.object({ advice: z.string(), lessons: z.array(z.string()) }),
    answer: ({ input, conversation }) => memory.recall(input, { conversation }),
  });
}

function checkRoute(memory: Memory) {
  const object = z.record(z.string(), z.unknown());
  return route({
    method: 'post',
    path: '/check',
    role: 'agent',
    summary: "Run the lessons' checks on a call that is about to be made, or on the reply that ends a turn",
    input: z
      .strictObject({
        messages: z
          .union([z.array(z.unknown()), object])
          .optional()
          .describe('Those so far, in any format that `import` reads.'),
        call: z
          .object({ name: z.string().min(1), arguments: z.union([object, z.string()]).optional() })
          .optional(),
        reply: z.string().optional(),
        conversation: z.string().min(1).optional(),
      })
      .refine(
        ({ call, reply }) => (call === undefined) !== (reply === undefined),
        'Give either "call" or "reply"',
      ),
    output: z.object({
      stop: z.boolean().describe('Do not make the call, and give the agent the note.'),
      note: z.string(),
      lessons: z.array(z.string()),
    }),
    answer: (request) => memory.check(request),
  });
}

function outcomeRoute(memory: Memory) {
  return route({
    method: 'post',
    path: '/conversations/{id}/outcome',
    role: 'agent',
    summary: 'Say how a conversation ended. It need not have been recorded yet',
    input: z.strictObject({
      passed: z.boolean().nullable(),
      score: z.number().optional(),
      feedback: z.string().max(100_000).optional(),
      judge: z.enum(['oracle', 'tool', 'model', 'person']).optional(),
      reference: z
        .strictObject({
          calls: z.array(z.object({ name: z.string(), arguments: z.record(z.string(), z.any()) })).optional(),
          output: z.string().optional(),
          mentions: z.array(z.string()).optional(),
        })
        .optional()
        .describe('What would have been right. Only `learn` reads it.'),
    }),
    output: z.object({
      stored: z.boolean().describe('False where it waits in memory for the store, or nothing is recorded.'),
    }),
    answer: async (outcome, id) => ({ stored: await memory.report(id, outcome) }),
  });
}

function importRoute(memory: Memory, redact: readonly Personal[]) {
  return route({
    method: 'post',
    path: '/traces',
    summary: 'Import one JSON value in any format that `import` reads',
    input: z.unknown(),
    output: z.object({
      trajectories: count,
      added: count,
      ids: z.array(z.string()),
      skipped: z.array(z.object({ reason: z.string() })),
    }),
    async answer(value) {
      const read = readRecords([value as Json], 'the API');
      const summary = await memory.import(
        read.map((one) => ('reason' in one ? one : withoutPersonal(one, redact))),
      );
      if (summary.ids.length > 0) return summary;
      throw new Refusal(400, summary.skipped[0]?.reason ?? 'The body holds no run.');
    },
  });
}

function trajectoryRoute(memory: Memory) {
  return route({
    method: 'get',
    path: '/trajectories/{id}',
    summary: "Read a run, by our id or its conversation's, with its verdict, faults and exposures",
    output: z.object({
      id: z.string(),
      trajectory: z.object({
        steps: z.array(z.object({ index: count, role: z.string(), text: z.string() })),
      }),
      verdict: z.object({ passed: z.boolean().nullable() }).optional(),
      exposures: z.array(
        z.object({ lesson: z.string(), version: count, shown: z.boolean(), probability: z.number() }),
      ),
    }),
    async answer(_, name) {
      const store = await memory.store();
      return showRun(store, await trajectoryNamed(store, name));
    },
  });
}

function typesRoute(memory: Memory) {
  return route({
    method: 'get',
    path: '/types',
    summary: 'List the failure types',
    output: z.object({ failures: count, unexplained: count, types }),
    answer: async () => listTaxonomy(await memory.store()),
  });
}

function learnRoute(learn: Learner['learn']) {
  return route({
    method: 'post',
    path: '/learn',
    summary: "Learn now, with the server's model and budget. The answer is that of `learn --json`",
    output: z.object({
      failures: count,
      diagnosed: count,
      modelCalls: count,
      types,
      lessons: z.array(z.object({ id: z.string(), text: z.string() })),
    }),
    answer: learn,
  });
}
