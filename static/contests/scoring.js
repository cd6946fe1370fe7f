// The editors' keys, in the grid and one by one.

const grid = document.querySelector("#grid");
const tiles = [...document.querySelectorAll("#grid .thumb")];
let saving = Promise.resolve();

function scoreFor(key) {
  if (key === "s") return "skip";
  return /^\d$/.test(key) ? String(Number(key) || 10) : null;
}

async function save(tile, score) {
  const body = new URLSearchParams({ ...Object.fromEntries(new FormData(grid)), score });
  const headers = { "HX-Request": "true" };
  const response = await fetch(tile.href, { method: "POST", body, headers }).catch(() => null);
  const saved = Boolean(response?.ok && !response.redirected);
  document.querySelector("#unsaved").hidden &&= saved;
  if (!saved) return;
  if (response.headers.has("HX-Refresh")) return location.reload();
  const given = tile.nextElementSibling;
  const left = document.querySelector("#left data");
  const before = given.children.length;
  given.innerHTML = await response.text();
  left.textContent = left.value = Number(left.value) + before - given.children.length;
}

function inGrid(key) {
  const at = tiles.indexOf(document.activeElement);
  const across = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  const step = { arrowleft: -1, arrowright: 1, arrowup: -across, arrowdown: across }[key];
  const score = at >= 0 && scoreFor(key);
  // In order, so that the last key pressed is the score that stays.
  if (score) saving = saving.then(() => save(tiles[at], score));
  if (score || step) tiles[at < 0 ? 0 : at + (step ?? 1)]?.focus();
  return score || step;
}

function oneByOne(key) {
  if (key === "u") history.back();
  const selector = { z: "#full-size", g: "#to-grid" }[key] ?? `#score [value="${scoreFor(key)}"]`;
  const control = document.querySelector(selector);
  control?.click();
  return control;
}

document.addEventListener("keydown", (event) => {
  const held = event.repeat && !event.key.startsWith("Arrow");
  if (event.ctrlKey || event.metaKey || event.altKey || held) return;
  if ((grid ? inGrid : oneByOne)(event.key.toLowerCase())) event.preventDefault();
});
