// The editor's column: moving through scores, and keeping the claim while they work.

const RENEW_MS = 60000;
const desk = document.getElementById("desk");
const decision = document.getElementById("final");

function focus(element) {
  element?.focus();
  element?.select?.();
}

const invalid = desk.querySelector("[aria-invalid=true]");
invalid?.closest("details")?.setAttribute("open", "");
focus(invalid ?? desk.querySelector("#blind .score, #turn :is(.score, textarea, select)"));

desk.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!target.matches(".score") || event.ctrlKey || event.metaKey) return;
  const scores = [...target.form.querySelectorAll(".score")];
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[key];
  const next = scores[scores.indexOf(target) + step];
  // Only the blind form is sent from its last score: the others need a reason.
  if (!step || (key === "Enter" && !next && target.form.id === "blind")) return;
  event.preventDefault();
  focus(next ?? (step > 0 ? target.form.elements.reason : null));
});

desk.addEventListener("click", ({ target }) => {
  const selector = target.closest("[data-focus]")?.dataset.focus;
  if (selector) {
    focus(desk.querySelector(selector));
    if (selector === "#dissent") document.activeElement.scrollIntoView();
  }
  if (target.closest("#use-mine")) {
    for (const cell of desk.querySelectorAll("[data-own]")) {
      cell.parentElement.querySelector(".score").value = cell.dataset.own;
    }
    decision.dispatchEvent(new Event("input"));
    decision.elements.reason.focus();
  }
});

const differs = (field) =>
  field.type === "checkbox"
    ? field.checked !== field.defaultChecked
    : field.value !== field.defaultValue;

const button = document.getElementById("decide");
const untouched = button?.firstElementChild.textContent;
decision?.addEventListener("input", () => {
  const changed = [...decision.querySelectorAll("input, textarea:not([name=reason])")].some(differs);
  button.firstElementChild.textContent = (changed && button.dataset.changed) || untouched;
});

document.addEventListener("jury-ended", () => {
  const typed = [...desk.querySelectorAll("input, textarea")].some(differs);
  if (typed || desk.querySelector(".errorlist, .notice.error:not([hidden])")) {
    document.getElementById("jury-ended").hidden = false;
  } else {
    location.reload();
  }
});

// A tab that is merely left open lets its claim run out.
let renewed = Date.now();
for (const type of ["keydown", "pointermove", "wheel"]) {
  document.addEventListener(type, async () => {
    if (Date.now() - renewed < RENEW_MS) return;
    renewed = Date.now();
    const headers = { "X-CSRFToken": desk.querySelector("[name=csrfmiddlewaretoken]").value };
    const response = await fetch(desk.dataset.claim, { method: "POST", headers }).catch(() => null);
    if (response) document.getElementById("claim-lost").hidden = response.status === 204;
  });
}
