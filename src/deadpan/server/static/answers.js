// A review's answers. The browser keeps them under a hash of the file's texts, without the texts.
// IndexedDB has each on the disk at once; localStorage could lose the last minute to a crash.

import { held } from "./held.js";

const STORE = "answers";

function finished(request, event) {
  return new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () =>
      reject(new Error("This browser cannot keep your labels. Allow this site to store data, and reload."));
  });
}

let database;

/** The answers for the file that is held, after saving what `edit` makes of them. */
export async function storedAnswers(edit) {
  const { digest } = held.file.scoring;
  if (!database) {
    const opening = indexedDB.open("deadpan");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = finished(opening, "onsuccess");
  }
  const transaction = (await database).transaction(STORE, edit ? "readwrite" : "readonly", { durability: "strict" });
  const store = transaction.objectStore(STORE);
  let answers;
  store.get(digest).onsuccess = ({ target }) => {
    answers = target.result ?? [];
    if (edit) store.put((answers = edit(answers)), digest);
  };
  await finished(transaction, "oncomplete");
  return answers;
}
