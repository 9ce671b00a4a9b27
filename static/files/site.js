// Adds what needs a script to pages that read fully without one: copy buttons.

for (const button of document.querySelectorAll("button[data-copy]")) button.hidden = false;

// A live page gains buttons after it has loaded.
document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("button[data-copy]")) return;
  button.textContent = (await copy(button.parentElement.querySelector("code"))) ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

// The clipboard API exists only on HTTPS and localhost. Elsewhere the line is
// selected, so that the older command, or failing that the visitor, can copy it.
async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}
