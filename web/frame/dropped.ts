export interface Dropped {
  file: File;
  /** From the folder that was dropped, if one was. */
  path: string;
}

/** As the command line leaves them out of a folder. */
const isLeftOut = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/** From a picker of files, or of a folder. */
export function filesChosen({ files }: HTMLInputElement): Dropped[] {
  return [...(files ?? [])]
    .map((file) => ({ file, path: file.webkitRelativePath || file.name }))
    .filter(({ path }) => !path.split('/').slice(1).some(isLeftOut));
}

/** The files, and those in the folders. Call it during the event, after which the browser takes them away. */
export async function filesOf({ items }: DataTransfer): Promise<Dropped[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) return filesIn(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const inside = (await entriesOf(entry as FileSystemDirectoryEntry)).filter(({ name }) => !isLeftOut(name));
  return (await Promise.all(inside.sort((a, b) => (a.name < b.name ? -1 : 1)).map(filesIn))).flat();
}

/** A reader gives a hundred or so at a time, and then none. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (some.length === 0) return entries;
    entries.push(...some);
  }
}
