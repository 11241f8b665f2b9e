import { expect, test } from 'vitest';
import { scratchServer } from '../../support/serving.js';

const memory = { store: ':memory:' };
const embedding = { embedder: 'compatible:e', baseUrl: 'http://models.test/v1' };

test('learning with a local model and a hosted embedder needs a budget', async () => {
  const learning = { ...embedding, model: 'local' };
  await expect(scratchServer({ memory, learning })).rejects.toThrow('needs a budget');
  await expect(scratchServer({ memory, learning: { ...learning, maxTokens: 9 } })).resolves.toBeDefined();
  await expect(scratchServer({ memory, learning: embedding })).resolves.toBeDefined();
});
