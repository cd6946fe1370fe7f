// Keeps a review's socket alive, and moves the bars to the numbers that arrive on it.
(() => {
  // The server says something every 5 seconds. A dead connection can look open for minutes.
  const SILENCE_MS = 15000;
  const RETRY_MS = 2000;
  let timer;
  let last;

  const offline = (lost) => (document.getElementById("offline").hidden = !lost);

  const standing = () => [
    document.querySelector("#stages .active")?.textContent,
    document.getElementById("body").dataset.status,
  ];
  document.addEventListener("htmx:wsBeforeMessage", () => (last ??= standing()));

  function reconnectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(reconnect, delay);
  }

  // A new element gets a new socket, and htmx drops the old one with its pending retries.
  function reconnect() {
    const socket = document.getElementById("socket");
    const fresh = socket.cloneNode();
    // With no stamp the server sends the whole page, whatever was missed.
    fresh.setAttribute("ws-connect", socket.getAttribute("ws-connect").replace(/stamp=[^&]*/, ""));
    offline(true);
    htmx.swap(socket, fresh.outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
    reconnectIn(SILENCE_MS);
  }

  document.addEventListener("htmx:wsConnecting", () => reconnectIn(SILENCE_MS));

  document.addEventListener("htmx:wsClose", async () => {
    reconnectIn(RETRY_MS);
    // A socket is not told why it was refused: the review may be deleted, or its owner signed out.
    const page = await fetch(location, { method: "HEAD" }).catch(() => null);
    if (page?.redirected) location.reload();
    else if (page?.status === 404) location.assign(document.getElementById("socket").dataset.exit);
  });

  document.addEventListener("htmx:wsAfterMessage", () => {
    reconnectIn(SILENCE_MS);
    offline(false);
    for (const score of document.querySelectorAll(".provisional data")) {
      score.nextElementSibling.firstElementChild.setAttribute("width", `${score.value * 10}%`);
    }
    // For screen readers: a new stage or state, not every word.
    const now = standing();
    const news = now.find((text, index) => text && text !== last[index]);
    if (news) document.getElementById("announcer").textContent = news;
    last = now.map((text, index) => text ?? last[index]);
  });
})();
