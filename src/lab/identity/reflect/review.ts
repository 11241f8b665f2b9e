import { UnrepeatError, UsageError } from '../../../core/errors.js';
import { type Edit, reversed } from '../edit.js';
import { changeFile, readIdentity } from '../folder.js';
import { type EditStatus, type LoggedEdit, logEdit, readLog } from '../log.js';

export async function applyEdit(folder: string, edit: Edit): Promise<LoggedEdit> {
  const made = await changeFile(folder, edit.file, edit);
  return logEdit(folder, { ...edit, ...made }, made ? 'applied' : 'stale');
}

export async function editsIn(folder: string): Promise<LoggedEdit[]> {
  await readIdentity(folder);
  return (await readLog(folder)).edits;
}

export async function approveEdit(folder: string, id: string): Promise<LoggedEdit> {
  return applyEdit(folder, await found(folder, id, ['waiting']));
}

/** Takes back an edit, or declines one that waits. With no id, the latest that was made. */
export async function undoEdit(folder: string, id?: string): Promise<LoggedEdit> {
  const edit = await found(folder, id, id === undefined ? ['applied'] : ['applied', 'waiting']);
  if (edit.status === 'waiting') return logEdit(folder, edit, 'declined');
  if (await changeFile(folder, edit.file, reversed(edit))) return logEdit(folder, edit, 'undone');
  throw new UnrepeatError(
    `The line of edit ${edit.id} in ${edit.file} has been changed or repeated since, so the file stays as it is. Edit the file by hand.`,
  );
}

async function found(
  folder: string,
  id: string | undefined,
  statuses: readonly EditStatus[],
): Promise<LoggedEdit> {
  const all = (await editsIn(folder)).filter(({ status }) => statuses.includes(status));
  const matches =
    id === undefined ? all.slice(-1) : all.filter((edit) => edit.id.startsWith(id.toLowerCase()));
  if (matches.length === 1) return matches[0] as LoggedEdit;
  const problem =
    matches.length > 1
      ? `Several edits begin with ${id}`
      : `No edit${id ? ` ${id}` : ''} is ${statuses.join(' or ')}`;
  throw new UsageError(`${problem}. \`unrepeat reflect log FOLDER\` lists them.`);
}
