// Keeps the parts of a page that have data-live up to date, while its tab is in view.
//
// The portal draws them. Only what differs is changed here, and nothing is announced,
// so that focus, a selection and a screen reader's place all stay where they are.

const AFTER_FAILURE = 20000;
const PATIENCE = 10000;

const pause = document.querySelector("button[data-live-source]");
const EVERY = Number(pause.dataset.liveEvery);
let paused = false;
let timer;
let asking = false;
let shown;

pause.hidden = false;
pause.addEventListener("click", () => {
  paused = !paused;
  pause.textContent = paused ? "Resume updates" : "Pause updates";
  schedule(0);
});
document.addEventListener("visibilitychange", () => schedule(0));
schedule(EVERY);

function schedule(wait) {
  clearTimeout(timer);
  if (!paused && !document.hidden && !asking) timer = setTimeout(update, wait);
}

async function update() {
  let wait = AFTER_FAILURE;
  asking = true;
  try {
    const response = await fetch(pause.dataset.liveSource, { credentials: "omit", signal: AbortSignal.timeout(PATIENCE) });
    if (response.ok) {
      const html = await response.text();
      if (html !== shown && !paused) show((shown = html));
      wait = EVERY;
    }
  } catch {
    // The page stays as it is, and says that it is out of date.
  }
  document.querySelector(".live-lost").hidden = wait === EVERY;
  asking = false;
  schedule(wait);
}

function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const button of fresh.querySelectorAll("button[data-copy]")) button.hidden = false;
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const old = document.querySelector(`[data-live="${part.dataset.live}"]`);
    if (old) replace(old, part);
  }
}

// replace keeps the focus even on a link that goes to another column, and so is made anew.
function replace(part, fresh) {
  const focused = document.activeElement;
  patch(part, fresh);
  if (!focused.isConnected) [...part.querySelectorAll("a")].find((a) => a.href === focused.href)?.focus({ preventScroll: true });
}

// patch makes a node like another of its kind.
function patch(node, fresh) {
  if (node.isEqualNode(fresh) || node.nodeName === "BUTTON") return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.data = fresh.data;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue; // the reader opens and closes
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }

  const unused = Map.groupBy(node.childNodes, kindOf);
  const children = [...fresh.childNodes].map((child) => {
    const old = unused.get(kindOf(child))?.shift();
    if (old) patch(old, child);
    return old ?? child;
  });
  for (const old of [...unused.values()].flat()) old.remove();
  arrange(node, children);
}

// kindOf says which nodes may stand in for each other. A row or a link never becomes another's.
function kindOf(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.getAttribute?.("href") ?? node.classList?.[0] ?? ""}`;
}

// arrange puts children in order. Moving a node would take the focus from it, so the others move around that one.
function arrange(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next || child.contains(document.activeElement)) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}
