// Conveniences for ticking and filtering. History works without them.

const all = document.querySelector("#all");
const ticks = [...document.querySelectorAll(".tick input")];
const status = document.querySelector("#ticked");
const filters = document.querySelector("#filters");
let last = null;

function tell() {
  const count = all.checked ? status.dataset.count : ticks.filter((tick) => tick.checked).length;
  status.textContent = count ? status.dataset.say.replace("{count}", count) : "";
}

function tickAll(checked) {
  for (const tick of [all, ...ticks]) tick.checked = checked;
  tell();
}

all?.addEventListener("change", () => tickAll(all.checked));

ticks.forEach((tick, index) => {
  tick.addEventListener("click", (event) => {
    if (event.shiftKey && last !== null) {
      const between = ticks.slice(Math.min(last, index), Math.max(last, index));
      for (const other of [...between, ticks[last]]) other.checked = tick.checked;
    }
    last = index;
    all.checked = false;
    tell();
  });
});

for (const box of all ? [all, ...ticks] : []) {
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") tickAll(false);
    if (event.key !== "Enter") return;
    event.preventDefault(); // Or it would press the first action unasked.
    document.querySelector(".bulk button").focus();
  });
}

// Empty filters stay out of the address, so that it is short enough to read and to bookmark.
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

// Coming back to the page restores its ticks.
if (all) addEventListener("pageshow", tell);
