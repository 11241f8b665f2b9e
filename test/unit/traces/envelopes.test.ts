import { expect, test } from 'vitest';
import { outline, tracesIn } from '../../support/traces.js';
import { spanTrees, traceId } from './fixtures/spans.js';
import { flagged, said } from './fixtures/story.js';

const [request] = spanTrees.OTLP![0];

test.each([
  ["Tempo's second API", { trace: request, metrics: { inspectedBytes: '9' } }],
  ["Jaeger's third API", { result: request }],
])('reads the answer of %s', (_name, record) => {
  expect(tracesIn(record).map(outline)).toEqual([flagged]);
});

test("reads Phoenix's OTLP spans, whose values name every type", () => {
  const attributes = Object.entries({
    'openinference.span.kind': 'LLM',
    'llm.input_messages.0.message.role': 'user',
    'llm.input_messages.0.message.content': 'Lend 7',
    'llm.output_messages.0.message.content': 'Sorry',
    'llm.token_count.prompt': 10,
    'llm.token_count.completion': 2,
  }).map(([key, value]) => ({
    key,
    value: {
      array_value: null,
      int_value: typeof value === 'number' ? value : null,
      string_value: typeof value === 'string' ? value : null,
    },
  }));
  const span = { trace_id: traceId, span_id: 'cd'.repeat(8), parent_span_id: null, name: 'chat', attributes };
  const traces = tracesIn({ data: [span], next_cursor: null });
  expect(traces.map(outline)).toEqual([said]);
  expect(traces[0]?.trajectory.usage).toEqual({ inputTokens: 10, outputTokens: 2 });
});
