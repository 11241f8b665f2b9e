// Most events need no answer, so what makes one is imported only once a trigger has been met.
import { existsSync } from 'node:fs';
import type { JsonObject } from '../../core/json.js';
import { type Project, projectOf } from '../../platform/projects/project-of.js';
import { approvedLessons } from './cache/index.js';
import type { HookContext } from './context.js';
import { cursor, isFromCursor } from './hosts/cursor.js';
import type { HookEvent } from './hosts/host.js';
import { type HostName, hosts } from './hosts/index.js';
import { queueLog } from './intake/queue.js';
import { mendsFor } from './mends.js';
import { Session } from './session.js';
import { reasonToStop } from './stops.js';

/** What to print for one event of a host, if anything. It may throw, and the agent must then go on. */
export async function answerTo(name: HostName, input: JsonObject): Promise<JsonObject | undefined> {
  const host = isFromCursor(input) ? cursor : hosts[name];
  const event = host.read(input);
  if (!event) return undefined;
  const project = projectOf(event.cwd);
  const { store } = project;
  const lessons = existsSync(store) ? await approvedLessons(store) : undefined;
  const hook = `${name} ${input.hook_event_name}`;
  const said =
    lessons &&
    (await handled(event, { ...lessons, host, store, hook, session: new Session(store, event.session) }));
  const text = event.kind === 'start' ? await noticeFor(project, lessons !== undefined) : said;
  return text ? host.answer(text, event, input) : undefined;
}

async function handled(event: HookEvent, context: HookContext): Promise<string | undefined> {
  if (event.kind === 'call') return reasonToStop(event, context);
  if (event.kind === 'result') return mendsFor(event, context);
  if (event.kind === 'prompt') return (await import('./prompt-advice.js')).adviceFor(event.text, context);
  if (event.kind === 'start' && event.isCompacted) context.session.forget('told');
  if (queueLog(event, context.store)) (await import('./intake/start.js')).startIntake(context.store);
  return event.kind === 'stop' ? reasonToStop(event, context) : undefined;
}

/** For the person, who would otherwise wonder why nothing acts. */
async function noticeFor(project: Project, isStoreUsed: boolean): Promise<string | undefined> {
  if (!isStoreUsed && existsSync(project.store))
    return `The hooks ignore the store ${project.store}, because git tracks it or other users can read it. If it is your own, run \`git rm -r --cached .unrepeat\` or \`chmod 600\` on it.`;
  const { teamFileName, untrustedLessonsFile } = await import('../../lessons/team/team-file.js');
  if (!untrustedLessonsFile(project)) return undefined;
  return `${teamFileName} is new or has changed. Read it, and run \`unrepeat trust ${teamFileName}\`.`;
}
