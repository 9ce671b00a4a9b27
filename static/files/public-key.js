// Works out the public half of the key that join.js has made, and puts it in
// the form. The game's curve is P-192, which the browser's own cryptography lacks.

const p = 2n ** 192n - 2n ** 64n - 1n;
const generator = [
  0x188da80eb03090f67cbf20eb43a18800f4ff0afd82ff1012n,
  0x07192b95ffc8da78631011ed6b24cdd573f977a11e794811n,
];

const mod = (n) => ((n % p) + p) % p;

// Fermat: n to the power of p - 2.
function inverse(n) {
  let result = 1n;
  for (const bit of (p - 2n).toString(2)) {
    result = mod(result * result * (bit === "1" ? n : 1n));
  }
  return result;
}

function add([x1, y1], [x2, y2]) {
  const slope = mod(x1 === x2 ? (3n * x1 * x1 - 3n) * inverse(2n * y1) : (y2 - y1) * inverse(x2 - x1));
  const x = mod(slope * slope - x1 - x2);
  return [x, mod(slope * (x1 - x) - y1)];
}

// The game spells a point as its x, after a minus sign if y is odd.
function publicKey(privateKey) {
  let point = generator;
  for (const bit of privateKey.toString(2).slice(1)) {
    point = add(point, point);
    if (bit === "1") point = add(point, generator);
  }
  return (point[1] & 1n ? "-" : "+") + point[0].toString(16);
}

const field = document.querySelector("input[name=key]");
field.value = publicKey(BigInt("0x" + document.querySelector("[data-key]").textContent));
field.closest(".field").hidden = true;
