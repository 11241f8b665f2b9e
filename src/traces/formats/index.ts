import type { Format } from '../format.js';
import { streams } from '../streams/fold.js';
import { agentRxLabels } from './agent-rx.js';
import { atif, atifRows } from './atif.js';
import { batch } from './batch.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { codexExec } from './codex-exec.js';
import { inspect } from './inspect.js';
import { langfuse } from './langfuse.js';
import { langsmith } from './langsmith.js';
import { messageList } from './message-list.js';
import { messageLog } from './message-log.js';
import { openTelemetry } from './open-telemetry.js';
import { own } from './own.js';
import { planAttempts } from './plan-attempts.js';
import { recordedStream } from './recorded-stream.js';
import { shareGpt } from './share-gpt.js';
import { miniSweAgent, sweAgent } from './swe-agent.js';
import { tauBench } from './tau-bench.js';
import { tau2Bench } from './tau2-bench.js';
import { toolBench } from './tool-bench.js';
import { whoAndWhen } from './who-and-when.js';

/** The specific ones come first, because most of them contain plain messages too. */
export const formats: readonly Format[] = [
  own,
  tauBench,
  tau2Bench,
  whoAndWhen,
  agentRxLabels,
  toolBench,
  planAttempts,
  atif,
  atifRows,
  inspect,
  miniSweAgent,
  sweAgent,
  codexExec,
  codex,
  langfuse,
  langsmith,
  openTelemetry,
  claudeCode,
  shareGpt,
  batch,
  ...streams.map(recordedStream),
  messageList,
  messageLog,
];
