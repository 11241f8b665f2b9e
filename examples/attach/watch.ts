// Reflection on a tool's error, and a guard that asks before each invoice goes out.
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { namedModel, openMemory, recallMiddleware } from 'unrepeat';
import { instructions, model, sendInvoice, task, ticket } from './shop.ts';

const { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey } = process.env;
const memory = openMemory({
  agent: 'shop',
  watch: {
    reflectOn: ['tool-error'],
    model: baseUrl ? namedModel(`compatible:${model}`, { baseUrl, apiKey }) : `openai:${model}`,
    guards: { send_invoice: 'approval' },
    // A real one would ask a person.
    approve: ({ call }) => JSON.stringify(call.arguments).includes('7227') || 'That invoice is on hold.',
    onIntervention: ({ cause, move }) => console.log(`${cause}: ${move}`),
  },
});

const { name, description, input, run } = sendInvoice;
const agent = createAgent({
  model: new ChatOpenAI({ model }),
  systemPrompt: instructions,
  tools: [tool(run, { name, description, schema: input })],
  middleware: [recallMiddleware(memory)],
});

const { messages } = await agent.invoke({ messages: task }, { configurable: { thread_id: ticket } });
for (const message of messages) console.log(message.text);
