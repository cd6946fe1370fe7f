// Each control names its own key in `aria-keyshortcuts`. Keys rest while prose is being typed.

const isTyping = (element) =>
  element.matches("textarea, select, input:not(.score, [type=checkbox])");

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key === "Enter" && !event.repeat) target.form?.requestSubmit();
    return;
  }
  if (key === "Escape" && isTyping(target)) return target.blur();
  if (isTyping(target) || !/^[a-z]$/i.test(key)) return;

  const control = document.querySelector(`[aria-keyshortcuts="${key.toLowerCase()}"]`);
  if (control || target.matches(".score")) event.preventDefault();
  // A key that is held down must not decide one review after another.
  if (!control || event.repeat) return;
  control.click();
  if (control.matches("summary")) {
    const first = control.parentElement.querySelector("textarea, input:not([type=hidden]), button");
    (control.parentElement.open ? first : control).focus();
  }
});

// The list offers to refresh when the live count moves away from it.
document.addEventListener("htmx:afterSettle", () => {
  const notice = document.getElementById("arrivals");
  const count = document.getElementById("queue-count");
  if (notice && count) notice.hidden = count.textContent === notice.dataset.count;
});
