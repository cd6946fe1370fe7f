// The files in what was chosen or dropped.

/** In a folder, hidden files and those not named like photos are passed over. */
export function photosAmong(found, suffixes) {
  const wanted = ({ path }) =>
    !path.split("/").slice(1).some((part) => part.startsWith(".")) &&
    suffixes.some((suffix) => path.toLowerCase().endsWith(suffix));
  return found
    .filter(wanted)
    .sort((a, b) => a.path.localeCompare(b.path, undefined, { numeric: true }))
    .map(({ file }) => file);
}

export async function droppedFiles(dataTransfer, suffixes) {
  // The browser empties `dataTransfer` at the first await.
  const dropped = [...dataTransfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = await Promise.all(
    dropped.map(async ([entry, file]) =>
      entry?.isDirectory ? photosAmong(await walk(entry, entry.name), suffixes) : [file],
    ),
  );
  return files.flat();
}

async function walk(entry, path) {
  if (entry.isFile) return [{ path, file: await new Promise((...done) => entry.file(...done)) }];
  const reader = entry.createReader();
  const found = [];
  // A folder is listed a hundred entries at a time.
  for (let batch; (batch = await new Promise((...done) => reader.readEntries(...done))).length; ) {
    const below = await Promise.all(batch.map((child) => walk(child, `${path}/${child.name}`)));
    found.push(...below.flat());
  }
  return found;
}
