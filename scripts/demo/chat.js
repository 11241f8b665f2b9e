import { prompt } from './shop.js';

/** One conversation in OpenAI's chat form, written a step at a time. */
export function chat({ orderId, email, stumbles }) {
  const messages = [{ role: 'system', content: prompt }];
  const user = (content) => messages.push({ role: 'user', content });
  const agent = (content) => messages.push({ role: 'assistant', content });

  function call(name, more, result) {
    const id = `call_${messages.length}`;
    const given = JSON.stringify({ order_id: orderId, ...more });
    const content = typeof result === 'string' ? result : JSON.stringify(result);
    messages.push(
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id, type: 'function', function: { name, arguments: given } }],
      },
      { role: 'tool', tool_call_id: id, content },
    );
  }

  /** The customer's first message, and the look-up that every conversation begins with. */
  function open(request, order) {
    user(`${request} Order ${orderId}, ${email}`);
    call('verify_customer', { email }, { verified: true });
    if (stumbles) call('get_order', { include: 'all' }, 'Error: unsupported value for include');
    call('get_order', { include: 'items' }, { order_id: orderId, ...order });
  }

  return { messages, user, agent, call, open };
}
