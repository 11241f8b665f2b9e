import type { Upkeep } from '../../../core/upkeep.js';
import { redacted } from '../../redaction/redact.js';
import type { Backend } from '../backend.js';
import { withoutErasedAdvice } from '../erasure/advice.js';
import { hasErasures } from '../erasure/marks.js';
import { likenessToErased } from '../erasure/resent.js';
import { keyOf, nameOf } from '../names.js';
import { dropTraceSpans } from '../spans.js';
import { agentNamesIn, agentsIn } from './agents.js';

export function upkeep(backend: Backend, agent: string): Upkeep {
  const { read } = backend;
  return {
    agents: () => agentsIn(read),
    agentNames: () => agentNamesIn(read),
    prune: async (doomed, options) => (await import('./prune.js')).prune(backend, agent, doomed, options),
    scrub: () => backend.scrub(),
    damage: () => backend.damage(),
    hasPruned: () => hasErasures(read, agent),

    async wasPruned(traces) {
      const stored = await withoutErasedAdvice(read, agent, redacted(traces));
      return (await likenessToErased(read, agent, stored)).some(Boolean);
    },

    dropSpans: (traces) =>
      backend.write(agent, (sql) =>
        dropTraceSpans(
          sql,
          agent,
          traces.map((trace) => keyOf(agent, trace)),
        ),
      ),

    async holds(id) {
      const names = [nameOf(agent, id), keyOf(agent, id)];
      const conversations = read.selectFrom('conversations').select('agent').where('name', 'in', names);
      const spans = read
        .selectFrom('spans')
        .select('agent')
        .where((eb) => eb('trace', 'in', names).or('conversation', 'in', names));
      const found = conversations.where('agent', '=', agent).union(spans.where('agent', '=', agent));
      return (await found.execute()).length > 0;
    },

    readmit: () =>
      backend.write(agent, async (sql) => {
        const { numDeletedRows } = await sql
          .deleteFrom('erasures')
          .where('agent', '=', agent)
          .executeTakeFirst();
        return Number(numDeletedRows);
      }),
  };
}
