// On the document, since the socket replaces the report.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const link = document.getElementById(button.dataset.copy);
  // Over plain http there is no clipboard, and the selection is left for the reader to copy.
  getSelection().selectAllChildren(link);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(link.href);
  button.textContent = button.dataset.copied;
});
