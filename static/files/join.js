// Makes a private key and writes it into the line that the player pastes into
// the game. The key exists only in that text: it is never sent or stored.

// The game reads a key as hexadecimal digits, 192 bits of them.
const keyBytes = 24;

const slot = document.querySelector("[data-key]");
if (slot) {
  makeKey();
  // A page that Back brings out of the browser's memory must not show the key again.
  addEventListener("pageshow", (event) => event.persisted && makeKey());
  document.querySelector("#with-script").hidden = false;
  document.querySelector("#without-script").hidden = true;
}

function makeKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(keyBytes));
  slot.textContent = Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join("");
}
