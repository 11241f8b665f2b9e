import type { Detector } from '../detector.js';
import { brokenConstraint } from './broken-constraint.js';
import { earlyStop } from './early-stop.js';
import { failedCode } from './failed-code.js';
import { failingTests } from './failing-tests.js';
import { gaveUp } from './gave-up.js';
import { invalidCall } from './invalid-call.js';
import { inventedIdentifier } from './invented-identifier.js';
import { loop } from './loop.js';
import { madeUpData } from './made-up-data.js';
import { noPermission } from './no-permission.js';
import { omittedWrite } from './omitted-write.js';
import { outage } from './outage.js';
import { overrun } from './overrun.js';
import { providerFailure } from './provider-failure.js';
import { skippedStep } from './skipped-step.js';
import { stall } from './stall.js';
import { toolError } from './tool-error.js';
import { unbackedClaim } from './unbacked-claim.js';
import { unbackedSource } from './unbacked-source.js';
import { unconfirmedWrite } from './unconfirmed-write.js';
import { unwantedWrite } from './unwanted-write.js';
import { userLeft } from './user-left.js';
import { wall } from './wall.js';
import { wrongAnswer } from './wrong-answer.js';
import { wrongArgument } from './wrong-argument.js';

/** Of two faults at one step, that of the earlier detector comes first. */
export const detectors: readonly Detector[] = [
  providerFailure,
  outage,
  wall,
  noPermission,
  userLeft,
  toolError,
  overrun,
  unwantedWrite,
  wrongArgument,
  omittedWrite,
  failedCode,
  madeUpData,
  unbackedSource,
  failingTests,
  gaveUp,
  brokenConstraint,
  wrongAnswer,
  invalidCall,
  inventedIdentifier,
  skippedStep,
  unconfirmedWrite,
  unbackedClaim,
  loop,
  stall,
  earlyStop,
];
