// Finds the files that the user has dropped or chosen.

/**
 * @typedef {object} Picked
 * @property {string} name Its path, from the folder that the user gave.
 * @property {boolean} isInFolder Such a file is passed over if it is no archive.
 * @property {File | string} content The file, or why it cannot be read.
 */

/**
 * @param {string} path
 * @returns {boolean} As with `galley verify`, what is hidden within a folder is left out.
 */
function isHidden(path) {
  return path.includes("/.");
}

/**
 * @param {FileSystemEntry} entry
 * @param {string} name
 * @returns {Promise<Picked[]>}
 */
async function walk(entry, name) {
  const isInFolder = name.includes("/");
  try {
    if (entry.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      return [{ name, isInFolder, content: await new Promise((give, fail) => file.file(give, fail)) }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    // A browser lists a large folder in several parts, and ends with an empty one.
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const part = await new Promise((give, fail) => reader.readEntries(give, fail));
      if (part.length === 0) return found;
      for (const inner of part.filter((it) => !it.name.startsWith(".")))
        found.push(...(await walk(inner, `${name}/${inner.name}`)));
    }
  } catch (error) {
    return [{ name, isInFolder, content: String(error) }];
  }
}

/**
 * @param {File[]} files
 * @returns {Picked[]}
 */
export function chosenFiles(files) {
  const picked = files.map((file) => {
    const path = file.webkitRelativePath;
    return { name: path || file.name, isInFolder: Boolean(path), content: file };
  });
  return picked.filter(({ name }) => !isHidden(name));
}

/**
 * @param {DataTransfer} dropped
 * @returns {Promise<Picked[]>}
 */
export async function droppedFiles(dropped) {
  // The browser empties the list as soon as the event is over, so all is taken from it first.
  const items = [...dropped.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const walks = items.map(({ entry, file }) => (entry ? walk(entry, entry.name) : chosenFiles(file ? [file] : [])));
  return (await Promise.all(walks)).flat();
}

/**
 * One file that cannot be read would break the whole upload, so each is tried first.
 * @param {Picked[]} files
 * @returns {Promise<FormData>}
 */
export async function formOf(files) {
  const form = new FormData();
  for (const { name, isInFolder, content } of files.toSorted((one, other) => (one.name < other.name ? -1 : 1))) {
    const fault =
      typeof content === "string"
        ? content
        : await content
            .slice(0, 1)
            .arrayBuffer()
            .then(() => "", String);
    if (fault) form.append("unreadable", new Blob([fault.slice(0, 200)]), name);
    else form.append(isInFolder ? "found" : "file", new Blob([content]), name);
  }
  return form;
}
