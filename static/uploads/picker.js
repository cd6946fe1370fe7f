// The list of chosen photos: templates/uploads/_picker.html.

import { droppedFiles, photosAmong } from "./sources.js";
import { Transfer } from "./transfer.js";

const AT_ONCE = 3;

const picker = document.querySelector(".picker");
const form = picker.closest("form");
const list = picker.querySelector(".picked");
const chooser = picker.querySelector("input[type=file]");
const suffixes = picker.dataset.suffixes.split(",");
const site = {
  begin: picker.dataset.begin,
  maxBytes: Number(picker.dataset.maxBytes),
  csrf: form.elements.csrfmiddlewaretoken.value,
};

const transfers = new Map(); // By list item, until its photo is stored.
const waiting = [];
let running = 0;
let heldSubmit = null;

const text = (name) => picker.getAttribute(`data-say-${name}`);
const count = (state) => list.querySelectorAll(`[data-state=${state}]`).length;

function announce(message) {
  picker.querySelector(".picker-status").textContent = message;
}

function changed() {
  const size = list.children.length === 1 ? "display" : "thumb";
  for (const item of list.querySelectorAll("[data-state=ready]")) {
    const image = item.querySelector("img");
    if (image.getAttribute("src") !== item.dataset[size]) image.src = item.dataset[size];
  }
  const several = count("busy") && list.children.length > 1;
  const tally = text("tally").replace("{done}", count("ready")).replace("{all}", list.children.length);
  picker.querySelector(".picker-tally").textContent = several ? tally : "";
  if (heldSubmit && !count("busy")) {
    const { submitter } = heldSubmit;
    heldSubmit = null;
    announce("");
    if (count("ready")) form.requestSubmit(submitter?.disabled ? null : submitter);
  }
}

// Uploading

function add(files) {
  announce(heldSubmit ? text("held") : "");
  for (const file of files) {
    const item = picker.querySelector("template").content.firstElementChild.cloneNode(true);
    const name = item.querySelector(".picked-name");
    name.textContent = name.title = item.querySelector("img").alt = file.name;
    transfers.set(item, new Transfer(file, site));
    list.append(item);
    enqueue(item);
  }
  changed();
}

function addFromFolder(files) {
  if (files.length) add(files);
  else announce(text("none-in-folder"));
}

function enqueue(item) {
  item.dataset.state = "busy";
  showProgress(item, "waiting", 0);
  waiting.push(item);
  if (running < AT_ONCE) work();
}

async function work() {
  running++;
  for (let item; (item = waiting.shift()); ) {
    if (!item.isConnected) continue;
    showProgress(item, "sending", 0);
    try {
      const report = (share) => showProgress(item, share < 1 ? "sending" : "preparing", share);
      const photo = await transfers.get(item).run(report);
      if (item.isConnected) showPhoto(item, photo);
    } catch (failure) {
      if (item.isConnected) showFailure(item, failure);
    }
    changed();
  }
  running--;
}

function showProgress(item, stage, share) {
  const bar = item.querySelector("progress");
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
  bar.nextElementSibling.textContent = text(stage);
}

function showPhoto(item, { id, thumb, display }) {
  const { name } = transfers.get(item).file;
  transfers.delete(item);
  if (list.querySelector(`input[value="${id}"]`)) {
    item.remove();
    announce(text("twin").replace("{name}", () => name));
    return;
  }
  const field = document.createElement("input");
  item.prepend(Object.assign(field, { type: "hidden", name: "photos", value: id }));
  Object.assign(item.dataset, { state: "ready", thumb, display });
}

function showFailure(item, failure) {
  item.dataset.state = "failed";
  item.querySelector("[role=alert]").textContent = failure.message || text(failure.reason);
  item.querySelector("[data-do=retry]").hidden = Boolean(failure.final);
  if (heldSubmit) announce(text("not-started"));
  heldSubmit = null;
}

// What can be done with a chosen photo. Moves shift the neighbor, so the button keeps its focus.

const actions = {
  retry: enqueue,
  earlier: (item) => item.previousElementSibling && item.after(item.previousElementSibling),
  later: (item) => item.nextElementSibling && item.before(item.nextElementSibling),
  remove(item) {
    transfers.get(item)?.cancel();
    transfers.delete(item);
    item.remove();
    chooser.focus({ preventScroll: true });
  },
};

list.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (!button) return;
  actions[button.dataset.do](button.closest("li"));
  changed();
});

// Choosing, dropping and pasting

chooser.addEventListener("change", () => {
  add([...chooser.files]);
  chooser.value = ""; // Or choosing the same file again would do nothing.
});

const folderChooser = document.createElement("input");
Object.assign(folderChooser, { type: "file", webkitdirectory: true });
picker.querySelector(".picker-folder").addEventListener("click", () => folderChooser.click());
folderChooser.addEventListener("change", () => {
  const found = Array.from(folderChooser.files, (file) => ({ file, path: file.webkitRelativePath }));
  addFromFolder(photosAmong(found, suffixes));
  folderChooser.value = "";
});

// The whole page takes a drop: a near miss would otherwise replace it with the photo.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    picker.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    droppedFiles(event.dataTransfer, suffixes).then(addFromFolder, () => announce(text("unreadable")));
  });
}

document.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  // Text copied from a word processor comes with a picture of itself.
  const intoText = event.target.closest?.("textarea") && types.includes("text/plain");
  if (!files.length || intoText) return;
  event.preventDefault();
  add([...files]);
});

// Submitting and leaving

form.addEventListener(
  "submit",
  (event) => {
    if (count("busy")) {
      heldSubmit = event;
      announce(text("held"));
    } else if (count("failed") && !count("ready")) {
      announce(text("none-ready")); // A new page would lose the reasons.
    } else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

window.addEventListener("beforeunload", (event) => count("busy") && event.preventDefault());
window.addEventListener("pagehide", () => transfers.forEach((transfer) => transfer.release()));

changed();
