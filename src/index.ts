export type { Agent } from './actors/agent.js';
export { chainOfThought } from './actors/chain-of-thought.js';
export { direct } from './actors/direct.js';
export { react } from './actors/react.js';
export { textActions } from './actors/text-actions.js';
export { compare } from './app/compare/index.js';
export type { CompareReport } from './app/compare/report.js';
export type { CompareSettings } from './app/compare/settings.js';
export { exportTraces, type ImportSummary, importTraces } from './app/import.js';
export type { LearnOptions } from './app/learn.js';
export type { LearnReport } from './app/learn-report.js';
export { type Memory, openMemory } from './app/memory/index.js';
export { learn } from './app/memory/learn.js';
export type { MemoryOptions } from './app/memory/options.js';
export type { Report } from './app/memory/report.js';
export { liveEffects } from './app/prove/effects.js';
export { prove } from './app/prove/index.js';
export type { ProveReport } from './app/prove/report.js';
export type { ProveSettings } from './app/prove/settings.js';
export { reflect } from './app/reflect/index.js';
export { approveEdit, undoEdit } from './app/reflect/review.js';
export { exportTrainingData } from './app/train/data.js';
export { type TrainOptions, train } from './app/train/index.js';
export type { Benchmark, Problem } from './benchmarks/benchmark.js';
export { advised } from './core/advice.js';
export {
  BudgetExceeded,
  ContextOverflow,
  Outage,
  UnknownOutcome,
  UnrepeatError,
  UnusableReply,
  UsageError,
} from './core/errors.js';
export type { Event } from './core/events.js';
export type { Intervention, Move } from './core/intervention.js';
export { type Lesson, lessonText } from './core/lesson.js';
export type { Message, ToolCall, Usage } from './core/message.js';
export type { Embedder, Model, ModelRequest, Reply } from './core/model.js';
export type { Actor, Attempt, Context, Evaluator, Reflector } from './core/roles.js';
export type { Environment, Scene, Tool, User } from './core/scene.js';
export type { Store } from './core/store.js';
export type { Reflection, Step, Task, Trace, Trajectory, Trial, Verdict } from './core/trial.js';
export type { Outcome } from './core/trial-loop.js';
export { allOf, type Check } from './evaluators/check.js';
export { command } from './evaluators/command.js';
export { hint } from './evaluators/hint.js';
export { exactMatch, f1 } from './evaluators/match.js';
export { modelJudge } from './evaluators/model-judge.js';
export { stuck } from './evaluators/stuck.js';
export { recall } from './integrations/ai-sdk.js';
export { recallFetch } from './integrations/fetch.js';
export { recallMiddleware, recallModel } from './integrations/langchain.js';
export { type Detector, type Finding, findingType } from './learning/detector.js';
export { expel } from './learning/expel/index.js';
export { type Approve, CallDeclined, type HeldCall } from './live/watch/guards.js';
export type { WatchOptions } from './live/watch/options.js';
export type { Trigger } from './live/watch/triggers.js';
export { watched } from './live/watch/watched.js';
export { likeSuccesses } from './memory/like-successes.js';
export { recallLessons } from './memory/recall.js';
export { type EmbedderLike, namedEmbedder, toEmbedder } from './models/embedding/index.js';
export { localModel } from './models/local/index.js';
export { namedModel } from './models/named.js';
export { scriptedModel } from './models/scripted.js';
export { type ModelLike, toModel } from './models/to-model.js';
export { openStore } from './store/open-store.js';
export { evolve } from './strategies/godel/evolve.js';
export { policy } from './strategies/godel/policy.js';
export { reflexion } from './strategies/reflexion.js';
export { retry, warming } from './strategies/retry.js';
export { constitutional, defaultPrinciples } from './strategies/revise/constitutional.js';
export { chainOfVerification } from './strategies/revise/cove.js';
export { critic } from './strategies/revise/critic.js';
export { multiAgent, panelReflector } from './strategies/revise/panel.js';
export { selfRefine } from './strategies/revise/self-refine.js';
export { sandboxTool, searchTool } from './strategies/revise/tools.js';
export { lats } from './strategies/search/lats.js';
export { selfConsistency } from './strategies/search/self-consistency.js';
export { treeOfThoughts } from './strategies/search/tree-of-thoughts.js';
export { trainedReflector } from './strategies/trained-reflector.js';
export type { Format, ReadTrace, RecordFormat, Skipped, SpreadFormat } from './traces/format.js';
export { readTraces } from './traces/read-traces.js';
export { trainedModel } from './training/reflectors.js';
