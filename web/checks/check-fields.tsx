import { type ReactNode, useState } from 'react';
import type { UsedTool } from '../../src/browse/tools.js';
import { checkLanguage } from '../../src/learn/checks/description.js';
import { counted } from '../format.js';
import { Field, Options } from '../parts/controls.js';
import { indented, JsonText } from '../parts/json.js';
import { Prose } from '../parts/text.js';
import { conditionsFor, joined } from './conditions.js';
import type { CheckDraft } from './draft.js';

interface Props {
  draft: CheckDraft;
  tools: readonly UsedTool[];
}

/** No tool's name has a space. */
const anotherTool = 'another tool';

export function ToolField({ draft: { fields, change }, tools }: Props): ReactNode {
  const [isTyped, setTyped] = useState(false);
  const isOther = isTyped || (fields.tool !== '' && !tools.some(({ name }) => name === fields.tool));
  function choose(value: string): void {
    setTyped(value === anotherTool);
    if (value !== anotherTool) change({ tool: value });
  }
  const choices = [
    ...tools.map(({ name, calls }) => [name, `${name} · ${counted(calls, 'call')}`] as const),
    ['', 'The reply that ends a turn'] as const,
    [anotherTool, 'Another tool…'] as const,
  ];
  return (
    <>
      <Field label="What it checks">
        {(id) => (
          <select
            id={id}
            value={isOther ? anotherTool : fields.tool}
            onChange={({ target }) => choose(target.value)}
          >
            <Options choices={choices} />
          </select>
        )}
      </Field>
      {isOther && (
        <Field label="The tool's name">
          {(id) => (
            <input
              id={id}
              required
              autoComplete="off"
              value={fields.tool}
              onChange={({ target }) => {
                setTyped(true);
                change({ tool: target.value.trim() });
              }}
            />
          )}
        </Field>
      )}
    </>
  );
}

export function ExpressionField({
  draft: { fields, change },
  tools,
  mistake,
}: Props & { mistake?: string }): ReactNode {
  const conditions = conditionsFor(fields.tool, tools);
  function add(label: string): void {
    const condition = conditions.find((one) => one.label === label);
    if (!condition) return;
    change({
      stopWhen: joined(fields.stopWhen, condition.stopWhen),
      ...(!fields.rule && { rule: condition.rule ?? '' }),
    });
  }
  const [problem, line, pointer] = mistake?.split('\n') ?? [];
  return (
    <div className="stack tight">
      <Field label="Stop it when">
        {(id) => (
          <textarea
            id={id}
            className="expression"
            rows={5}
            required
            spellCheck={false}
            autoCapitalize="off"
            placeholder="Write an expression, or add a condition below."
            aria-invalid={mistake !== undefined}
            aria-describedby="mistake"
            value={fields.stopWhen}
            onChange={({ target }) => change({ stopWhen: target.value })}
          />
        )}
      </Field>
      <select
        aria-label="Add a condition"
        className="add-condition"
        value=""
        onChange={({ target }) => add(target.value)}
      >
        <Options
          choices={[['', 'Add a condition…'], ...conditions.map(({ label }) => [label, label] as const)]}
        />
      </select>
      <div id="mistake" role="alert" className="note bad mistake">
        {problem && <Prose text={problem} />}
        {line && pointer && <Place line={line} at={pointer.indexOf('^')} />}
      </div>
    </div>
  );
}

/** Marks the word at a mistake, since a pointer under the line would not follow it where it wraps. */
function Place({ line, at }: { line: string; at: number }): ReactNode {
  const word = /^(?:\w+|.?)/.exec(line.slice(at))?.[0] ?? '';
  return (
    <pre>
      {line.slice(0, at).trimStart()}
      <mark>{word || ' '}</mark>
      {line.slice(at + word.length)}
    </pre>
  );
}

export function Reference({ tool, tools }: { tool: string; tools: readonly UsedTool[] }): ReactNode {
  const [own] = tools.filter(({ name }) => name === tool);
  return (
    <section className="card reference" aria-label="What a check can read">
      {own && (
        <details className="row" open>
          <summary>A recorded call</summary>
          <Sample name="args" json={own.example.args} />
        </details>
      )}
      {tools.length > 0 && (
        <details className="row">
          <summary>What earlier calls hold</summary>
          {tools.map(({ name, example }) => (
            <details key={name}>
              <summary className="prose">{name}</summary>
              <Sample name="c.args" json={example.args} />
              <Sample name="c.result" json={example.result} />
            </details>
          ))}
        </details>
      )}
      <details className="row">
        <summary>Variables and functions</summary>
        <p className="prose small">{checkLanguage}</p>
      </details>
    </section>
  );
}

function Sample({ name, json }: { name: string; json: string }): ReactNode {
  return (
    <div className="code prose">
      <b>{name}</b> = <JsonText text={indented(json)} />
    </div>
  );
}
