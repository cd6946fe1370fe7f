// The photos: all of a group or one at a time, fitted or with one pixel to each of the screen's.

const viewer = document.getElementById("viewer");
const zoomButton = document.getElementById("zoom");
const photos = [...viewer.children];
const isZoomed = () => viewer.classList.contains("zoomed");
// One past the last stands for the whole group.
let current = photos.length > 1 ? photos.length : 0;
let returnTo;

function show(index) {
  current = index;
  viewer.classList.toggle("single", index < photos.length);
  photos.forEach((photo, place) => photo.classList.toggle("current", place === index));
}

// `x` and `y` are the spot of the frame, in fractions, to bring to the center.
function enlarge({ x, y }) {
  const photo = photos[current];
  const image = photo.querySelector("img");
  photo.style.setProperty("--native", `${image.getAttribute("width") / devicePixelRatio}px`);
  // The browser goes on showing the smaller copy until this one has arrived.
  if (image.getAttribute("src") !== photo.dataset.full) image.src = photo.dataset.full;
  viewer.scrollTo(
    x * viewer.scrollWidth - viewer.clientWidth / 2,
    y * viewer.scrollHeight - viewer.clientHeight / 2,
  );
}

function zoom(on, spot = { x: 0.5, y: 0.5 }) {
  viewer.classList.toggle("zoomed", on);
  zoomButton.setAttribute("aria-pressed", on);
  if (!on) return returnTo?.focus({ preventScroll: true });
  show(current % photos.length);
  enlarge(spot);
  returnTo = document.activeElement;
  viewer.focus({ preventScroll: true });
}

zoomButton.addEventListener("click", () => zoom(!isZoomed()));
viewer.addEventListener("keydown", ({ key }) => key === "Escape" && isZoomed() && zoom(false));

for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    // While zoomed, the same spot of each photo is shown, so that details can be compared.
    const spot = {
      x: (viewer.scrollLeft + viewer.clientWidth / 2) / viewer.scrollWidth,
      y: (viewer.scrollTop + viewer.clientHeight / 2) / viewer.scrollHeight,
    };
    const stops = photos.length + (isZoomed() ? 0 : 1);
    show((current + Number(button.dataset.step) + stops) % stops);
    if (isZoomed()) enlarge(spot);
  });
}

document.getElementById("show-marks")?.addEventListener("click", ({ currentTarget }) => {
  currentTarget.setAttribute("aria-pressed", !viewer.classList.toggle("unmarked"));
});

let dragged = 0;
viewer.addEventListener("dragstart", (event) => event.preventDefault());
viewer.addEventListener("pointerdown", () => (dragged = 0));
viewer.addEventListener("pointermove", ({ buttons, movementX, movementY, pointerType }) => {
  if (!buttons || pointerType !== "mouse" || !isZoomed()) return;
  dragged += Math.abs(movementX) + Math.abs(movementY);
  viewer.scrollBy(-movementX, -movementY);
});
viewer.addEventListener("click", ({ target, clientX, clientY }) => {
  // A finding's number leads to its text, which may be folded away.
  if (target.closest("a")) return void (document.querySelector("details:has(.findings)").open = true);
  if (!target.matches("img") || dragged > 4) return;
  if (current === photos.length) return show(photos.indexOf(target.closest("li")));
  const box = target.getBoundingClientRect();
  zoom(!isZoomed(), { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height });
});
