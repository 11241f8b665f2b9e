import { type ReactNode, useLayoutEffect, useState } from 'react';
import type { Status } from '../../src/browse/status.js';
import { snapshot } from '../api.js';
import { compact, day } from '../format.js';
import { keysInForce, useKeys } from '../keys.js';
import { go, hrefOf, usePlace } from '../location.js';
import { Button } from '../parts/controls.js';
import { Notice, openDialog } from '../parts/dialog.js';
import { Icon, type IconName } from '../parts/icon.js';
import { RecentActions } from '../parts/recent-actions.js';
import { recalled, remember } from '../remembered.js';
import { AgentSwitch } from './agent-switch.js';

const everySection: { path: string; label: string; icon: IconName }[] = [
  { path: '', label: 'Overview', icon: 'overview' },
  { path: 'types', label: 'Failure types', icon: 'types' },
  { path: 'runs', label: 'Runs', icon: 'trajectories' },
  { path: 'lessons', label: 'Lessons', icon: 'lessons' },
  { path: 'experiments', label: 'Experiments', icon: 'experiments' },
];
const sections = everySection.filter(({ path }) => !snapshot || path !== 'runs');

const sectionOfPage = new Map([
  ['try', 'lessons'],
  ['checks', 'lessons'],
  ['proofs', 'lessons'],
  ['learn', ''],
  ['projects', ''],
]);

export function Sidebar({ status }: { status?: Status }): ReactNode {
  const [page = ''] = usePlace().path;
  const current = sectionOfPage.get(page) ?? page;
  const waiting = status?.lessons.candidate ?? 0;
  useKeys(
    Object.fromEntries(sections.map(({ path, label }, at) => [at + 1, [label, () => go(hrefOf([path]))]])),
  );
  return (
    <header className="sidebar">
      <button type="button" className="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the content
      </button>
      <div className="brand">
        <Icon name="mark" />
        <div>
          <strong>unrepeat</strong>
          <AgentSwitch status={status} section={current} />
        </div>
      </div>
      <nav aria-label="Sections">
        {sections.map(({ path, label, icon }) => (
          <a key={path} href={hrefOf([path])} aria-current={path === current ? 'page' : undefined}>
            <Icon name={icon} />
            {label}
            {path === 'lessons' && waiting > 0 && (
              <span className="count" title="Candidates to review">
                {compact(waiting)}
              </span>
            )}
          </a>
        ))}
      </nav>
      <div className="sidebar-end">
        <span className="muted small">{snapshot ? day(snapshot.at) : status && `v${status.version}`}</span>
        {!snapshot && <Opener label="Recent actions" shortcut="h" icon="undo" dialog={<RecentActions />} />}
        <Opener label="Keyboard shortcuts" shortcut="?" icon="keys" dialog={<Shortcuts />} />
        <ThemeSwitch />
      </div>
    </header>
  );
}

function ThemeSwitch(): ReactNode {
  const [chosen, setChosen] = useState(() => recalled('localStorage', 'theme'));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? '';
  }, [chosen]);
  function flip(): void {
    const usual = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const next = (chosen || usual) === 'dark' ? 'light' : 'dark';
    // Going back to the system's choice means following it again.
    const kept = next === usual ? '' : next;
    remember('localStorage', 'theme', kept);
    setChosen(kept);
  }
  const label = 'Switch between light and dark';
  return (
    <Button look="quiet" aria-label={label} title={label} onClick={flip}>
      <Icon name="theme" />
    </Button>
  );
}

interface OpenerProps {
  label: string;
  shortcut: string;
  icon: IconName;
  dialog: ReactNode;
}

function Opener({ label, shortcut, icon, dialog }: OpenerProps): ReactNode {
  const open = (): void => openDialog(dialog);
  useKeys({ [shortcut]: [label, open] });
  return (
    <Button look="quiet" aria-label={label} title={`${label} (${shortcut})`} onClick={open}>
      <Icon name={icon} />
    </Button>
  );
}

function Shortcuts(): ReactNode {
  return (
    <Notice title="Keyboard shortcuts">
      <dl className="shortcuts">
        {keysInForce().map(([key, does]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Notice>
  );
}
