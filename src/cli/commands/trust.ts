import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Option } from 'commander';
import type { Store } from '../../core/store.js';
import { teamFileName, teamFileOf, untrustedLessonsFile } from '../../lessons/team/team-file.js';
import { projectOf } from '../../platform/projects/project-of.js';
import type { Definition, Result } from '../command.js';
import { paragraphs, terminalWidth } from '../views/page.js';
import { counted } from '../views/text.js';

export const trust: Definition<{ revoke?: boolean; config?: string }> = {
  usage: 'trust [file]',
  summary: "Trust this project's config file or shared lessons, until they change",
  examples: ['trust', `trust ${teamFileName}`, 'trust --revoke', 'trust ../shop/unrepeat.config.json'],
  ignoresSettings: true,
  options: () => [new Option('--revoke', 'stop trusting the file')],

  async action({ args: [given], options, store }) {
    const file = `${given ?? options.config ?? (await fileMeant(options.revoke))}`;
    if (basename(file) !== teamFileName) return options.revoke ? revoke(file) : grant(file);
    // A hook's notice gives the bare name, which is the project's file from any of its folders.
    const path = file === teamFileName ? teamFileOf(projectOf('.')) : resolve(file);
    return (options.revoke ? revokeLessons : grantLessons)(await store(), path);
  },
};

/** One file at a time, so that trusting one never trusts the other unread. */
async function fileMeant(revoking = false): Promise<string> {
  const [{ defaultConfigFile, readConfig }, { isTrusted }] = await Promise.all([
    import('../config/file.js'),
    import('../config/trust.js'),
  ]);
  const project = projectOf('.');
  if (!existsSync(teamFileOf(project))) return defaultConfigFile;
  if (!existsSync(defaultConfigFile)) return teamFileName;
  const isLessonsTurn =
    !revoking && untrustedLessonsFile(project) && isTrusted(readConfig(defaultConfigFile));
  return isLessonsTurn ? teamFileName : defaultConfigFile;
}

async function grantLessons(store: Store, path: string): Promise<Result> {
  const [{ readTeamLessons, trustLessons }, { lessonEntry }] = await Promise.all([
    import('../../lessons/team/trust.js'),
    import('../views/lesson.js'),
  ]);
  const lessons = await trustLessons(store, await readTeamLessons(path));
  const closing = `${path} is trusted until it is changed. That changed ${counted(lessons.length, 'lesson')} here. To undo this, add --revoke.`;
  return {
    json: { path, trusted: true, lessons },
    text: paragraphs([...lessons.map((lesson) => lessonEntry(lesson)), [closing]], terminalWidth()),
  };
}

async function revokeLessons(store: Store, path: string): Promise<Result> {
  const { distrustLessons } = await import('../../lessons/team/trust.js');
  const lessons = await distrustLessons(store);
  return {
    json: { path, trusted: false, lessons },
    text: `${path} is no longer trusted. Retired ${counted(lessons.length, 'lesson')} that came from it.`,
  };
}

async function grant(file: string): Promise<Result> {
  const [{ readConfig }, { configPath, grantTrust }] = await Promise.all([
    import('../config/file.js'),
    import('../config/trust.js'),
  ]);
  const config = readConfig(file);
  grantTrust(config);
  const path = configPath(file);
  const names = Object.keys(config.settings).join(', ') || 'nothing';
  return {
    json: { path, trusted: true },
    text: `${path} is trusted until it is changed or moved. It sets ${names}.\nTo undo this, add --revoke.`,
  };
}

async function revoke(file: string): Promise<Result> {
  const { configPath, revokeTrust } = await import('../config/trust.js');
  const path = configPath(file);
  const text = revokeTrust(file) ? `${path} is no longer trusted.` : `${path} was not trusted.`;
  return { json: { path, trusted: false }, text };
}
