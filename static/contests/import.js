// Sends a contest's files one by one under their paths: templates/contests/entries.html.
// Unlike the picker, it reports copies and broken files too, so that the counts add up.

import { photosAmong } from "../uploads/sources.js";
import { Transfer } from "../uploads/transfer.js";

const AT_ONCE = 3;

const form = document.querySelector("#import");
if (form) listen();

function listen() {
  const bar = form.querySelector("progress");
  const retry = form.querySelector("#retry");
  const sheet = document.querySelector("#sheet-form");
  const csrf = form.elements.csrfmiddlewaretoken.value;
  const site = { begin: form.dataset.begin, maxBytes: Number(form.dataset.maxBytes), csrf };
  const text = (name) => form.getAttribute(`data-say-${name}`);
  const announce = (message) => (form.querySelector("[role=status]").textContent = message);
  let busy = false;
  let failed = [];

  async function send(file) {
    const path = file.webkitRelativePath.split("/").slice(1).join("/") || file.name;
    const body = new URLSearchParams({ path, csrfmiddlewaretoken: csrf });
    try {
      body.set("photo", (await new Transfer(file, site).run(() => {})).id);
    } catch (failure) {
      if (!failure.final) throw failure;
      body.set("problem", failure.message || text("unreadable"));
    }
    const response = await fetch(form.dataset.add, { method: "POST", body });
    // A session that has ended is answered with the sign-in page.
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.message);
  }

  async function sendAll(files) {
    if (!files.length) return announce(text("none"));
    const waiting = [...files].reverse();
    let cause = "";
    failed = [];
    Object.assign(bar, { hidden: false, max: files.length, value: 0 });
    setBusy(true);
    async function work() {
      for (let file; (file = waiting.pop()); ) {
        announce(text("progress").replace("{done}", bar.value).replace("{all}", files.length));
        await send(file).then(
          () => bar.value++,
          (failure) => {
            failed.push(file);
            if (failure.name === "Error") cause = failure.message || cause;
          },
        );
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    setBusy(false);
    retry.hidden = !failed.length;
    if (failed.length) return announce(`${text("stopped").replace("{count}", failed.length)} ${cause}`);
    announce(text("checking"));
    bar.removeAttribute("value");
    (sheet.elements.sheet.files.length ? sheet : form).submit();
  }

  function setBusy(now) {
    busy = now;
    for (const control of form.querySelectorAll("[type=file], #retry")) control.disabled = now;
  }

  form.addEventListener("change", ({ target }) => {
    const found = Array.from(target.files, (file) => ({ file, path: file.webkitRelativePath }));
    target.value = ""; // Or choosing the same folder again would do nothing.
    const suffixes = form.dataset.suffixes.split(",");
    sendAll(target.webkitdirectory ? photosAmong(found, suffixes) : found.map(({ file }) => file));
  });
  retry.addEventListener("click", () => sendAll(failed));
  // A sheet that is chosen during the upload goes when the upload is done.
  sheet.addEventListener("change", () => {
    if (busy) document.querySelector("#sheet-waits").hidden = false;
    else sheet.submit();
  });
  window.addEventListener("beforeunload", (event) => busy && event.preventDefault());
}
