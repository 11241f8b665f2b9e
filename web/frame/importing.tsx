import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { clipped } from '../../src/core/text.js';
import { type Message, tell, tellError } from '../acting/messages.js';
import { useLongWork } from '../acting/work.js';
import { refresh, snapshot, upload } from '../api.js';
import { counted, whole } from '../format.js';
import { Button } from '../parts/controls.js';
import { Icon } from '../parts/icon.js';
import { type Dropped, filesChosen, filesOf } from './dropped.js';

const mostTroubles = 3;

/** The page sends the files one by one, so leaving it, as a switch of agent does, would drop the rest. */
async function importAll(files: readonly Dropped[]): Promise<Message> {
  const warn = (event: Event): void => event.preventDefault();
  addEventListener('beforeunload', warn);
  return importEach(files).finally(() => removeEventListener('beforeunload', warn));
}

/** A file that cannot be read does not keep the others out. */
async function importEach(files: readonly Dropped[]): Promise<Message> {
  const sums = { trajectories: 0, added: 0, subAgents: 0 };
  const troubles: string[] = files.length === 0 ? ['That folder holds no files.'] : [];
  for (const [at, { file, path }] of files.entries()) {
    tell({
      text: `Importing ${path}${files.length > 1 ? `, ${whole(at + 1)} of ${whole(files.length)}` : ''}…`,
    });
    try {
      const { skipped, ...counts } = await upload(path, file);
      for (const name of ['trajectories', 'added', 'subAgents'] as const) sums[name] += counts[name];
      if (skipped[0])
        troubles.push(
          `${path}: ${counted(skipped.length, 'record')} skipped. Line ${skipped[0].line}: ${skipped[0].reason}`,
        );
    } catch (error) {
      troubles.push((error as Error).message);
    }
  }
  await refresh();
  const { trajectories, added, subAgents } = sums;
  const lines = [
    trajectories > 0 && `Read ${counted(trajectories, 'run')}, ${whole(added)} of them new.`,
    subAgents > 0 && `Read ${counted(subAgents, 'sub-agent')}. A sub-agent does not count as a run.`,
    ...troubles.slice(0, mostTroubles).map((text) => clipped(text, 240)),
    troubles.length > mostTroubles &&
      `Not all could be read of ${counted(troubles.length - mostTroubles, 'more file')}.`,
  ];
  return { text: lines.filter(Boolean).join('\n'), isError: troubles.length > 0 };
}

interface ImportProps {
  look?: 'primary';
  label?: string;
  /** The browser's picker takes files or one folder, and never both. */
  takesFolder?: boolean;
}

export function ImportButton({ look, label = 'Import', takesFolder }: ImportProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [isBusy, start] = useLongWork();
  function chosen(field: HTMLInputElement): void {
    const files = filesChosen(field);
    field.value = '';
    if (files.length > 0) start(() => importAll(files));
  }
  if (snapshot) return null;
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(takesFolder && { webkitdirectory: '' })}
        onChange={({ target }) => chosen(target)}
      />
      <Button look={look} disabled={isBusy} onClick={() => input.current?.click()}>
        <Icon name="upload" />
        {isBusy ? 'Importing…' : label}
      </Button>
    </>
  );
}

/** Files and folders may be dropped anywhere, on any page. Those dropped during an import wait their turn. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  const imports = useRef(Promise.resolve());
  const onDrag = useEffectEvent((event: DragEvent): void => {
    if (snapshot || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type !== 'drop') return;
    const files = filesOf(event.dataTransfer);
    imports.current = imports.current.then(async () => importAll(await files)).then(tell, tellError);
  });
  useEffect(() => {
    const mounted = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: mounted.signal });
    return () => mounted.abort();
  }, []);
  return (
    isOver && (
      <div className="drop-veil">
        <Icon name="upload" />
        Drop to import
      </div>
    )
  );
}
