// Keeps an element with `data-poll` up to date. The server holds each request for a moment, or until the work is done.

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

async function follow(element) {
  while (element.dataset.poll) {
    let fresh;
    try {
      const response = await fetch(element.dataset.poll);
      if (response.status >= 500) throw new Error(response.statusText);
      fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(element.id);
    } catch {
      await pause(2000); // The server may be restarting; the job is safe.
      continue;
    }
    if (!fresh) return location.reload();
    if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
    if (fresh.dataset.poll) await pause(document.hidden ? 3000 : 100);
    else delete element.dataset.poll;
  }
}

document.querySelectorAll("[data-poll]").forEach(follow);

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
