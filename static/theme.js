// The theme follows the system until the reader chooses one.
(() => {
  const root = document.documentElement;
  root.classList.add("scripted");
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme-switch")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    localStorage.theme = root.dataset.theme = next;
  });
})();
