// Links findings to their marks, wipes between two photos, and zooms two as one.
// Listeners are on the document, since a report can arrive after the page has loaded.

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const number = target.closest("[data-finding]")?.dataset.finding;
    for (const element of document.querySelectorAll("[data-finding]")) {
      element.classList.toggle("lit", element.dataset.finding === number);
    }
  });
}

// Scrolls only as far as is needed: on a wide screen the photo is already beside the text.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#mark-'], a[href^='#finding-']");
  if (!link) return;
  event.preventDefault();
  const other = document.querySelector(link.getAttribute("href"));
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
  (other.closest(".print") ?? other).scrollIntoView({ block: "nearest", behavior });
});

document.addEventListener("input", ({ target }) => {
  target.closest(".wipe")?.style.setProperty("--split", `${target.value}%`);
});

// The spot of the frame, in fractions, that both panes are centered on.
const center = { x: 0.5, y: 0.5 };
const viewer = () => document.getElementById("side-by-side");
const slider = () => viewer().querySelector("input");
const clamp = (value, limit) => Math.min(limit, Math.max(-limit, value));

// The photo's size in its pane, at the current zoom.
function extent(pane) {
  const { naturalWidth: width, naturalHeight: height } = pane.querySelector("img");
  const scale = Math.min(pane.clientWidth / width, pane.clientHeight / height) * slider().value;
  return { width: width * scale || 1, height: height * scale || 1 };
}

function draw() {
  const zoom = slider().valueAsNumber;
  const reach = { x: 0, y: 0 };
  viewer().classList.toggle("zoomed", zoom > 1);
  for (const pane of viewer().querySelectorAll(".pane")) {
    const image = pane.querySelector("img");
    const option = pane.nextElementSibling.selectedOptions[0];
    const { width, height } = extent(pane);
    const room = {
      x: Math.max(0, width - pane.clientWidth) / 2,
      y: Math.max(0, height - pane.clientHeight) / 2,
    };
    const x = clamp((0.5 - center.x) * width, room.x);
    const y = clamp((0.5 - center.y) * height, room.y);
    image.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    reach.x = Math.max(reach.x, room.x / width);
    reach.y = Math.max(reach.y, room.y / height);

    const source = zoom > 1 ? option.dataset.full : option.dataset.display;
    if (image.getAttribute("src") !== source) {
      image.onload = draw;
      image.src = source;
      image.alt = option.text;
    }
  }
  center.x = 0.5 + clamp(center.x - 0.5, reach.x);
  center.y = 0.5 + clamp(center.y - 0.5, reach.y);
}

function move(pane, right, down) {
  const { width, height } = extent(pane);
  center.x += right / width;
  center.y += down / height;
}

function onPane(type, handle) {
  document.addEventListener(type, (event) => {
    const pane = event.target.closest?.(".pane");
    if (pane && handle(pane, event) !== false) draw();
  });
}

document.addEventListener("input", ({ target }) => target.closest("#side-by-side") && draw());

onPane("dblclick", (pane, { clientX, clientY }) => {
  const box = pane.getBoundingClientRect();
  move(pane, clientX - box.left - box.width / 2, clientY - box.top - box.height / 2);
  slider().value = slider().valueAsNumber > 1 ? 1 : 4;
});

let held;
onPane("pointerdown", (pane, event) => {
  pane.setPointerCapture(event.pointerId);
  held = event;
  return false;
});
onPane("pointermove", (pane, event) => {
  if (!pane.hasPointerCapture(event.pointerId)) return false;
  move(pane, held.clientX - event.clientX, held.clientY - event.clientY);
  held = event;
});

const STEPS = { ArrowLeft: [-40, 0], ArrowRight: [40, 0], ArrowUp: [0, -40], ArrowDown: [0, 40] };
onPane("keydown", (pane, event) => {
  if (!STEPS[event.key] || slider().valueAsNumber === 1) return false;
  event.preventDefault();
  move(pane, ...STEPS[event.key]);
});
