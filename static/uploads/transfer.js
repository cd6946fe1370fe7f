// One file's way to storage. The server's side of this protocol is uploads/protocol.py.

const RETRY_PAUSES_MS = [500, 2000, 5000];
const STALL_MS = 30000;

/** `reason` names one of the page's own messages, for when the server gave none. */
export class Failure extends Error {
  constructor({ message = "", reason = "offline", status = 0 } = {}) {
    super(message);
    this.reason = reason;
    this.status = status;
  }

  /** The file itself is at fault, so sending it again cannot help. */
  get final() {
    return this.status === 415 || this.reason === "unreadable";
  }
}

let hashing = Promise.resolve();

/** Empty on plain http, where browsers cannot hash. One at a time, as each is held in memory. */
function sha256(blob) {
  if (!crypto.subtle) return "";
  const hashed = hashing.then(async () => {
    const digest = await crypto.subtle.digest("SHA-256", await bytesOf(blob));
    return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  });
  hashing = hashed.catch(() => {});
  return hashed;
}

function bytesOf(blob) {
  return blob.arrayBuffer().catch(() => {
    throw new Failure({ reason: "unreadable" });
  });
}

/** With XMLHttpRequest, because fetch does not report an upload's progress. */
function put({ url, headers }, blob, signal, onProgress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let stall = setTimeout(abort, STALL_MS);
    request.open("PUT", url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded }) => {
      clearTimeout(stall);
      stall = setTimeout(abort, STALL_MS);
      onProgress(loaded);
    };
    request.onloadend = () => {
      clearTimeout(stall);
      signal.removeEventListener("abort", abort);
      if (request.status === 200) resolve();
      else reject(new Failure({ message: request.response?.error?.message }));
    };
    signal.addEventListener("abort", abort);
    request.send(blob);
  });
}

export class Transfer {
  #upload = null;
  #partsSent = 0;
  #aborter = new AbortController();

  /** `site` has `begin` (a URL), `csrf` and `maxBytes`. */
  constructor(file, site) {
    this.file = file;
    this.site = site;
  }

  /** Resolves to the stored photo. After a failure, run it again: it goes on where it stopped. */
  async run(onProgress) {
    try {
      return await this.#run(onProgress);
    } catch (failure) {
      if (failure.status === 415) this.#upload = null; // The server has discarded it.
      const goneFromServer = failure.status >= 400 && failure.status < 500;
      if (goneFromServer || failure.final) this.release();
      throw failure;
    }
  }

  cancel() {
    this.#aborter.abort();
    this.release();
  }

  /** Gives back the room that the server holds for this file. It works while a page closes. */
  release() {
    if (this.#upload) navigator.sendBeacon(this.#upload.cancel, this.#form());
    this.#upload = null;
  }

  async #run(onProgress) {
    const { name, size } = this.file;
    if (!this.#upload) {
      const hash = size <= this.site.maxBytes ? await sha256(this.file) : "";
      const { photo, upload } = await this.#post(this.site.begin, { name, size, sha256: hash });
      if (photo) return photo;
      this.#upload = upload;
      this.#partsSent = 0;
      if (this.#aborter.signal.aborted) this.release();
      this.#aborter.signal.throwIfAborted();
    }
    const { parts, finish } = this.#upload;
    for (; this.#partsSent < parts.length; this.#partsSent++) {
      const part = parts[this.#partsSent];
      const start = this.#partsSent * parts[0].size;
      const blob = this.file.slice(start, start + part.size);
      const hash = parts.length > 1 ? await sha256(blob) : "";
      await this.#sendPart(part, blob, hash, (sent) => onProgress((start + sent) / size));
    }
    onProgress(1);
    const { photo } = await this.#post(finish);
    this.#upload = null;
    return photo;
  }

  async #sendPart(part, blob, hash, onProgress) {
    const { signal } = this.#aborter;
    for (const pause of [...RETRY_PAUSES_MS, null]) {
      signal.throwIfAborted();
      try {
        return await put(await this.#post(part.sign, { sha256: hash }), blob, signal, onProgress);
      } catch (failure) {
        if (pause === null || signal.aborted || (failure.status >= 400 && failure.status < 500)) {
          throw failure;
        }
        await bytesOf(blob.slice(0, 1)); // A file that was moved fails just as a network does.
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
  }

  async #post(url, values) {
    const response = await fetch(url, { method: "POST", body: this.#form(values) }).catch(() => {
      throw new Failure();
    });
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    const { status } = response;
    const reason = status === 403 ? "stale" : "fault";
    throw new Failure({ message: answer?.error?.message, reason, status });
  }

  #form(values = {}) {
    return new URLSearchParams({ ...values, csrfmiddlewaretoken: this.site.csrf });
  }
}
