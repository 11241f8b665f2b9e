import { expect, test } from 'vitest';
import { BudgetExceeded, Outage } from '../../../../src/core/errors.js';
import { toScope } from '../../../../src/core/scope.js';
import { capped } from '../../../../src/platform/models/capped.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { patient } from '../../../../src/platform/models/patient.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratchStore } from '../../../support/scratch.js';

const request = { messages: [{ role: 'user', text: 'Capital of Australia?' }], maxTokens: 100 } as const;
const oneTry = requestTokens(request) + 100;
const timeout = new Outage('timeout', 'No reply.');

async function calling(script, maxTokens?: number, retries = 6) {
  const { ledger, close } = await (await scratchStore()).jobs.open('run', {}, {});
  const model = scriptedModel(script);
  const wrapped = capped(ledger, { maxTokens })(patient(model, { firstWaitMs: 1, retries }), 'actor');
  const ending = await wrapped.generate(request, toScope()).catch((error) => error);
  const [{ calls = 0 } = {}] = await ledger.spent();
  await close('finished');
  return { ending, sent: model.requests.length, charged: calls };
}

test('a try that timed out counts against the cap, since its provider may bill it', async () => {
  expect(await calling([timeout, timeout, 'Canberra'], 2.5 * oneTry)).toEqual({
    ending: expect.any(BudgetExceeded),
    sent: 2,
    charged: 2,
  });
  expect(await calling([timeout, 'Canberra'], 2.5 * oneTry)).toMatchObject({
    ending: { text: 'Canberra' },
    charged: 2,
  });
  expect(await calling([timeout, timeout], 1e6, 1)).toEqual({ ending: timeout, sent: 2, charged: 2 });
});

test('a try that was turned away is not charged, and nor is a timeout where there is no cap', async () => {
  const busy = new Outage('overloaded', 'Busy.');
  expect(await calling([busy, busy, 'Canberra'], 1.5 * oneTry)).toMatchObject({ sent: 3, charged: 1 });
  expect(await calling([timeout, 'Canberra'])).toMatchObject({ sent: 2, charged: 1 });
});
