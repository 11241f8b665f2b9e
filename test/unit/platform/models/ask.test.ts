import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { Outage } from '../../../../src/core/errors.js';
import type { Model } from '../../../../src/core/model.js';
import { toScope } from '../../../../src/core/scope.js';
import { askFor, askText } from '../../../../src/platform/models/ask.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { jsonIn } from '../../../../src/platform/models/loose-json.js';
import { type ScriptedReply, scriptedModel } from '../../../../src/platform/models/scripted.js';

const request = { messages: [{ role: 'user' as const, text: 'What went wrong?' }], maxTokens: 200 };
const lesson = z.object({ rule: z.string() });
const always = (reply: ScriptedReply) => scriptedModel(() => reply);
const loop = 'Always check the order first. '.repeat(1550);

describe('askText', () => {
  test.each([
    ['<think>hm</think>\nUse cents.', 'Use cents.'],
    ['<THINKING>a\nb</THINKING><think>c</think>Use cents.', 'Use cents.'],
    ['opened by the template</think>\n\nUse cents.', 'Use cents.'],
    ['Use cents.\n<think>and then', 'Use cents.'],
    ['Never print </think> at all.', 'Never print </think> at all.'],
    ['Never print <think> or </think> tags.', 'Never print <think> or </think> tags.'],
    ["I can't refund a basic fare, so I should say so.", "I can't refund a basic fare, so I should say so."],
  ])('reads %j', async (reply, text) => {
    expect(await askText(scriptedModel([reply]), request, toScope())).toBe(text);
  });

  test.each<[string, ScriptedReply]>([
    ['cut-off', { text: 'Use cents.', finish: 'length' }],
    ['cut-off', '<think>Let me see'],
    ['refusal', { finish: 'refusal' }],
    ['refusal', "I'm sorry, but I can't help with that."],
    ['repetitive', loop],
    ['repetitive', '先检查订单然后退款。'.repeat(60)],
    ['malformed', ' '],
    ['malformed', Array.from({ length: 2000 }, (_, n) => `word${n}`).join(' ')],
  ])('reports %s after two tries (%#)', async (kind, reply) => {
    const model = always(reply);
    await expect(askText(model, request, toScope())).rejects.toMatchObject({ name: 'UnusableReply', kind });
    expect(model.requests).toHaveLength(2);
  });

  test('the retry names the problem and comes from another path', async () => {
    const scripted = scriptedModel(['Order 17 needs cents.', 'Use cents.']);
    const paths: string[] = [];
    const model: Model = {
      ...scripted,
      generate(request, scope) {
        paths.push(scope.path.join('/'));
        return scripted.generate(request, scope);
      },
    };
    const check = (text: string) => (/\d/.test(text) ? 'It named an order.' : undefined);
    expect(await askText(model, request, toScope({ path: ['task'] }), check)).toBe('Use cents.');
    expect(paths).toEqual(['task', 'task/again']);
    expect(scripted.requests[1]!.messages[0]!.text).toMatch(/^What went wrong\?.*It named an order/s);
  });

  test('a cut-off reply gets more room, within the context', async () => {
    const retryWith = async (contextSize: number) => {
      const model = scriptedModel([{ text: 'Use', finish: 'length' }, 'Use cents.'], { contextSize });
      await askText(model, request, toScope());
      return model.requests[1]!;
    };
    expect((await retryWith(4000)).maxTokens).toBe(400);
    const tight = await retryWith(300);
    expect(requestTokens(tight) + tight.maxTokens).toBe(300);
  });

  test('an outage passes through', async () => {
    const outage = new Outage('throttled', 'Slow down.');
    await expect(askText(scriptedModel([outage]), request, toScope())).rejects.toBe(outage);
  });
});

describe('askFor', () => {
  test.each([
    '{"rule":"Use cents."}',
    '\uFEFF```json\r\n{"rule":"Use cents."}\r\n```',
    'Here it is: {"rule":"Use cents."} Hope that helps!',
    "{rule: 'Use cents.',}",
    '<think>{"rule":"no"}</think>{"rule":"Use cents."}',
    'As [step 3] shows, with {"cents":5}:\n{"rule":"Use cents."}',
    '{"rule":"Use cents."}\nThat was tricky :-[ sorry',
  ])('repairs %j', async (reply) => {
    expect(await askFor(scriptedModel([reply]), lesson, request, toScope())).toEqual({ rule: 'Use cents.' });
  });

  test('keeps code, raw line breaks and tags inside a string', async () => {
    const model = scriptedModel(['```json\n{"rule":"if (a) {\n<think>\n```js\n}"}\n```']);
    expect(await askFor(model, lesson, request, toScope())).toEqual({ rule: 'if (a) {\n<think>\n```js\n}' });
  });

  test.each<[string, ScriptedReply]>([
    ['cut-off', '{"rule":"Never refund unless'],
    ['cut-off', '{"rule":"Write if (a) { b }'],
    ['cut-off', 'A draft: {"rule":"Refund."} Better: {"rule":"Never refund unless'],
    ['cut-off', { text: '{"rule":"Use cents."}', finish: 'length' }],
    ['repetitive', JSON.stringify({ rule: loop })],
    ['refusal', 'I cannot assist with this request.'],
    ['malformed', '{"rule":7}'],
    ['malformed', 'Use cents.'],
  ])('reports %s (%#)', async (kind, reply) => {
    await expect(askFor(always(reply), lesson, request, toScope())).rejects.toMatchObject({ kind });
  });

  test('a list may repeat a label but not a whole item', async () => {
    const ask = (item: string) =>
      askFor(always(JSON.stringify(Array(20).fill(item))), z.array(z.string()), request, toScope());
    expect(await ask('wrong-unit')).toHaveLength(20);
    await expect(
      ask('The agent gave the amount in dollars where the tool wanted it in cents.'),
    ).rejects.toMatchObject({ kind: 'repetitive' });
  });

  test('sends the schema, and spells it out with the fault on the retry', async () => {
    const model = scriptedModel(['{"rule":7}', '{"rule":"Use cents."}']);
    await askFor(model, lesson, request, toScope());
    const schema = { type: 'object', properties: { rule: { type: 'string' } }, required: ['rule'] };
    expect(model.requests[0]!.schema).toEqual(schema);
    expect(model.requests[1]!.messages[0]!.text).toMatch(/rule: .*expected string.*"required"/s);
  });

  test('finds any object inside prose, and never throws on other text', () => {
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.string(), (value, noise) => {
        const json = JSON.stringify(value);
        expect(jsonIn(`Sure: ${json} Done.`).values[0]).toEqual(JSON.parse(json));
        expect(() => jsonIn(noise)).not.toThrow();
      }),
    );
  });
});

test('a script that runs out says so', async () => {
  await expect(scriptedModel([]).generate(request, toScope())).rejects.toThrow(
    /no reply for request 1.*went wrong/,
  );
});
