import type { ReactNode } from 'react';
import { snapshot } from '../api.js';
import { useCommand } from '../frame/context.js';
import { ImportButton } from '../frame/importing.js';
import { Icon } from '../parts/icon.js';
import { Card, Header } from '../parts/layout.js';
import { HeldCalls } from './held-calls.js';

export function Welcome(): ReactNode {
  const base = snapshot ? 'http://127.0.0.1:4318/' : new URL('.', location.href).href;
  const ways = [
    ['From files', 'Read a folder of traces, and learn from it in one step.', useCommand('learn ./traces')],
    ['Through the proxy', 'Serve with --upstream, and give your client this base URL.', `${base}v1`],
    [
      'From OpenTelemetry',
      'Export spans over HTTP to this address, in protobuf or JSON.',
      `${base}v1/traces`,
    ],
  ] as const;
  return (
    <>
      <Header
        title="No runs yet"
        about="Give unrepeat your agent's runs. It finds the step at fault in each failure, groups the failures into types, and writes a lesson or a check for each."
      />
      {!snapshot && (
        <>
          <HeldCalls />
          <div className="empty drop-here">
            <Icon name="upload" />
            <h2>Drop a trace file or a folder here</h2>
            <p>OpenAI, Anthropic, OpenTelemetry, Langfuse, LangSmith, tau-bench and more, gzipped or not.</p>
            <div className="line">
              <ImportButton look="primary" label="Choose files" />
              <ImportButton label="Choose a folder" takesFolder />
            </div>
          </div>
        </>
      )}
      <div className="tiles">
        {ways.map(([title, how, code]) => (
          <Card key={title} title={title}>
            <p className="muted">{how}</p>
            <div className="code prose">{code}</div>
          </Card>
        ))}
      </div>
    </>
  );
}
