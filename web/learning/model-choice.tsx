import type { ReactNode } from 'react';
import { useCommand } from '../frame/context.js';
import { setQuery, usePlace } from '../location.js';
import { Prose } from '../parts/text.js';
import type { Jobs } from './jobs.js';

/** Of the names, the one in the address, or else the one that was used last, or else the first. */
export function useChosenModel(names: readonly string[], last?: string): string | undefined {
  const { model } = usePlace().query;
  return [model, last].find((name) => name && names.includes(name)) ?? names[0];
}

interface Props {
  models: Jobs['models'];
  chosen?: string;
  /** What can be done with no model. Without it, that is no choice. */
  withoutModel?: string;
}

/** Only the server names models, and holds their keys and addresses. */
export function ModelChoice({ models, chosen, withoutModel }: Props): ReactNode {
  const serve = useCommand('serve --model PROVIDER:NAME --max-cost 5');
  const choices = models.map(({ name, destinations, note = '' }) => ({
    name,
    label: name,
    about:
      destinations.length > 0
        ? `Text from your runs goes to ${destinations.join(' and ')}. ${note}`
        : "It runs on the server's machine, and nothing is sent elsewhere.",
  }));
  if (withoutModel) choices.push({ name: 'none', label: 'No model', about: withoutModel });
  return (
    <>
      {choices.length > 0 && (
        <fieldset className="options" aria-label="Model">
          {choices.map(({ name, label, about }) => (
            <label key={name}>
              <input
                type="radio"
                name="model"
                checked={name === chosen}
                onChange={() => setQuery({ model: name })}
              />
              <strong className="prose">{label}</strong>
              <span className="muted small prose">{about}</span>
            </label>
          ))}
        </fieldset>
      )}
      {models.length === 0 && (
        <p className="muted">
          <Prose
            text={`This server was given no model. To offer one here, restart it with its key in the environment: \`${serve}\``}
          />
        </p>
      )}
    </>
  );
}
