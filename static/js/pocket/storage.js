// What the trainer keeps in the browser: answers by their id, and other values by name.
// Each call rejects if the browser refuses. A write resolves only once it is on disk.

export const isSite = Boolean(document.querySelector("script#pack"));

let opening;

function opened() {
  return (opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(isSite ? "upcard-pocket-site" : "upcard-pocket", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("answers", { keyPath: "id" });
      request.result.createObjectStore("kept");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

async function transact(mode, work) {
  try {
    const transaction = (await opened()).transaction(["answers", "kept"], mode, { durability: "strict" });
    return await new Promise((resolve, reject) => {
      const request = work(transaction.objectStore("answers"), transaction.objectStore("kept"));
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (error) {
    opening = null; // Safari closes the connection of a page that has been in the background
    throw error;
  }
}

export const kept = (name) => transact("readonly", (_, values) => values.get(name));
export const keep = (name, value) => transact("readwrite", (_, values) => values.put(value, name));
export const storedAnswers = () => transact("readonly", (answers) => answers.getAll());

// An answer is no use without the profile that it is graded by, which outlives its pack.
export const storeAnswer = (answer, profile) =>
  transact("readwrite", (answers, values) => {
    values.put(profile, `profile ${answer.sent.profile}`);
    answers.put(answer);
  });

// Another tab may have sent and removed some meanwhile, and they must not come back.
export const changeAnswers = (changes) =>
  transact("readwrite", (answers) => {
    for (const [id, change] of changes) {
      answers.get(id).onsuccess = ({ target: { result } }) => {
        if (result) change ? answers.put({ ...result, ...change }) : answers.delete(id);
      };
    }
  });
