// The files of a drop, with those inside its folders. Each is named by its path.

async function children(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];
  // A browser hands over a large folder a hundred entries at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (!some.length) return all;
    all.push(...some);
  }
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isDirectory) return (await Promise.all((await children(entry as FileSystemDirectoryEntry)).map(filesIn))).flat();
  const leaf = entry as FileSystemFileEntry;
  return [new File([await new Promise<File>(leaf.file.bind(leaf))], entry.fullPath.slice(1))];
}

/** To be called while the drop's event is being handled. */
export async function droppedFiles(data: DataTransfer): Promise<File[]> {
  const each = Array.from(data.items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [file] : [];
  });
  return (await Promise.all(each)).flat();
}

export function chosenFiles(input: HTMLInputElement): File[] {
  const files = Array.from(input.files ?? [], (file) => new File([file], file.webkitRelativePath || file.name));
  // Otherwise the same file could not be chosen twice running.
  input.value = "";
  return files;
}
