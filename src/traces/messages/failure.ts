import type { JsonObject } from '../../core/json.js';
import { type Field, objectOf, objectsOf, textOf } from '../values.js';

/** True where a format's own field says that a call failed. `output` is what the tool gave. Its words decide nothing. */
export function isFailure(result: JsonObject, output: Field): boolean {
  const { type, isError, return_code } = objectOf(output);
  return (
    Boolean(result.is_error || result.isError || result.errored || result.error) ||
    result.status === 'error' ||
    result.status === 'failed' ||
    // An MCP result, passed on whole.
    isError === true ||
    // Anthropic's server tools. A tool's own data may have a type such as `payment_error`.
    /_tool_(?:result_)?error$/.test(textOf(type)) ||
    (textOf(type).endsWith('code_execution_result') && Boolean(return_code)) ||
    (result.type === 'shell_call_output' && objectsOf(output).some(commandFailed))
  );
}

function commandFailed({ outcome }: JsonObject): boolean {
  const { type, exit_code } = objectOf(outcome);
  return type === 'timeout' || Boolean(exit_code);
}
