import { isObject, type JsonObject } from '../core/json.js';
import { fileBytes } from '../platform/files/text-file.js';
import { recordsIn } from './containers.js';
import type { TraceFile } from './files.js';
import { agentRxLabels } from './formats/agent-rx.js';
import { textOf } from './values.js';

/** AgentRx's labels in any of the files, by task. They may come after their runs, so they are looked for apart. */
export async function labelsIn(files: readonly TraceFile[]): Promise<Map<string, JsonObject>> {
  const labels = new Map<string, JsonObject>();
  for (const { path } of files.filter(({ size }) => size > 0)) {
    try {
      for await (const record of recordsIn(fileBytes(path))) {
        if (!('value' in record && isObject(record.value) && agentRxLabels.matches(record.value, false)))
          break;
        labels.set(textOf(record.value.trajectory_id), record.value);
      }
    } catch {
      // The file is reported when its own turn comes.
    }
  }
  return labels;
}
